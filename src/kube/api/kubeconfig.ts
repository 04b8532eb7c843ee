// Finds and merges kubeconfig files by kubectl's rules. The client library lets the last file win,
// fails on a missing one, and drops several fields.
import { existsSync } from 'node:fs';
import path from 'node:path';
import { Failure } from '../../base/errors.ts';
import { fieldAt, isObject, textAt, type Json, type JsonObject } from '../../base/json.ts';
import { MAX_MANIFEST_BYTES } from '../../base/limits.ts';
import { readFile } from '../files/inputs.ts';
import type { Host } from '../host.ts';
import { readDocuments } from '../yaml/read.ts';

export interface ClusterEntry {
  server?: string;
  'certificate-authority'?: string;
  'certificate-authority-data'?: string;
  'insecure-skip-tls-verify'?: boolean;
  'tls-server-name'?: string;
  'proxy-url'?: string;
  'disable-compression'?: boolean;
  extensions?: { name: string; extension: Json }[];
}

export interface ExecEntry {
  apiVersion?: string;
  command: string;
  args?: string[] | null;
  env?: { name: string; value: string }[] | null;
  installHint?: string;
  provideClusterInfo?: boolean;
  interactiveMode?: 'Never' | 'IfAvailable' | 'Always';
}

export interface UserEntry {
  'client-certificate'?: string;
  'client-certificate-data'?: string;
  'client-key'?: string;
  'client-key-data'?: string;
  token?: string;
  tokenFile?: string;
  username?: string;
  password?: string;
  as?: string;
  'as-uid'?: string;
  'as-groups'?: string[];
  'as-user-extra'?: Record<string, string[]>;
  'auth-provider'?: JsonObject;
  exec?: ExecEntry;
}

export interface ContextEntry {
  cluster?: string;
  user?: string;
  namespace?: string;
}

export interface Kubeconfig {
  currentContext?: string;
  clusters: Map<string, ClusterEntry>;
  users: Map<string, UserEntry>;
  contexts: Map<string, ContextEntry>;
}

const PATH_FIELDS = ['certificate-authority', 'client-certificate', 'client-key', 'tokenFile'];

export async function loadKubeconfig(named: string | undefined, host: Host): Promise<Kubeconfig> {
  const merged: Kubeconfig = { clusters: new Map(), users: new Map(), contexts: new Map() };
  for (const file of named ? [named] : defaultFiles(host)) {
    const source = await readFile(file, host, MAX_MANIFEST_BYTES).then((read) => read.redacted());
    const [document = {}] = readDocuments(source, { warn: host.warn, recordsLines: false });
    if (!isObject(document) || (document.kind ?? 'Config') !== 'Config') {
      throw new Failure('not a kubeconfig', { location: { file } });
    }
    const directory = path.dirname(path.resolve(host.cwd, file));
    const add = <T>(into: Map<string, T>, field: string) => {
      for (const [name, entry] of namedEntries(document, field, file)) {
        if (!into.has(name)) into.set(name, withAbsolutePaths(entry, directory) as T);
      }
    };
    merged.currentContext ??= textAt(document, 'current-context');
    add(merged.clusters, 'cluster');
    add(merged.users, 'user');
    add(merged.contexts, 'context');
  }
  return merged;
}

function defaultFiles({ env, home, cwd }: Host): string[] {
  const listed = env.KUBECONFIG ? env.KUBECONFIG.split(path.delimiter) : undefined;
  const files = listed ?? [path.join(home, '.kube', 'config')];
  return files.filter((file) => file !== '' && existsSync(path.resolve(cwd, file)));
}

function namedEntries(document: JsonObject, field: string, file: string): Map<string, JsonObject> {
  const list = document[`${field}s`] ?? [];
  if (!Array.isArray(list)) throw new Failure(`${field}s must be a list`, { location: { file } });
  return new Map(
    list.map((item) => {
      const entry = fieldAt(item, field);
      return [textAt(item, 'name') ?? '', isObject(entry) ? entry : {}];
    }),
  );
}

function withAbsolutePaths(entry: JsonObject, directory: string): JsonObject {
  const rebased = { ...entry };
  for (const field of PATH_FIELDS) {
    const file = textAt(entry, field);
    if (file !== undefined) rebased[field] = path.resolve(directory, file);
  }
  const command = textAt(entry, 'exec', 'command');
  if (isObject(entry.exec) && command !== undefined && path.basename(command) !== command) {
    rebased.exec = { ...entry.exec, command: path.resolve(directory, command) };
  }
  return rebased;
}
