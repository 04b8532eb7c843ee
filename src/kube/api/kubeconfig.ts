// Finds and merges kubeconfig files by kubectl's rules. The client library lets the last file win,
// fails on a missing one, and drops several fields.
import { existsSync } from 'node:fs';
import path from 'node:path';
import * as v from 'valibot';
import { Failure } from '../../base/errors.ts';
import { describePath, isObject } from '../../base/json.ts';
import { MAX_MANIFEST_BYTES } from '../../base/limits.ts';
import { readFile } from '../files/inputs.ts';
import type { Host } from '../host.ts';
import { readDocuments } from '../yaml/read.ts';
import {
  kubeconfigSchema,
  type ClusterEntry,
  type ContextEntry,
  type UserEntry,
} from './kubeconfig-schema.ts';

export interface Kubeconfig {
  currentContext?: string;
  clusters: Map<string, ClusterEntry>;
  users: Map<string, UserEntry>;
  contexts: Map<string, ContextEntry>;
}

export async function loadKubeconfig(named: string | undefined, host: Host): Promise<Kubeconfig> {
  const merged: Kubeconfig = { clusters: new Map(), users: new Map(), contexts: new Map() };
  for (const file of named ? [named] : defaultFiles(host)) {
    const config = await readKubeconfig(file, host);
    const directory = path.dirname(path.resolve(host.cwd, file));
    const add = <T>(
      into: Map<string, T>,
      noun: string,
      entries: [string | undefined, T][] = [],
    ) => {
      const names = new Set<string>();
      for (const [name = '', entry] of entries) {
        if (names.has(name)) {
          throw new Failure(`two ${noun} are named "${name}"`, { location: { file } });
        }
        names.add(name);
        if (!into.has(name)) into.set(name, entry);
      }
    };
    merged.currentContext ||= config['current-context'];
    add(
      merged.clusters,
      'clusters',
      config.clusters?.map(({ name, cluster = {} }) => [name, rebaseCluster(cluster, directory)]),
    );
    add(
      merged.users,
      'users',
      config.users?.map(({ name, user = {} }) => [name, rebaseUser(user, directory)]),
    );
    add(
      merged.contexts,
      'contexts',
      config.contexts?.map(({ name, context = {} }) => [name, context]),
    );
  }
  return merged;
}

function defaultFiles({ env, home, cwd }: Host): string[] {
  const listed = env.KUBECONFIG ? env.KUBECONFIG.split(path.delimiter) : undefined;
  const files = listed ?? [path.join(home, '.kube', 'config')];
  return files.filter((file) => file !== '' && existsSync(path.resolve(cwd, file)));
}

async function readKubeconfig(file: string, host: Host) {
  const source = await readFile(file, host, MAX_MANIFEST_BYTES).then((read) => read.redacted());
  const [document = {}] = readDocuments(source, { warn: host.warn, recordsLines: false });
  if (!isObject(document) || (document.kind ?? 'Config') !== 'Config') {
    throw new Failure('not a kubeconfig', { location: { file } });
  }
  const result = v.safeParse(kubeconfigSchema, document, { abortEarly: true });
  if (result.success) return result.output;
  // The value is left out, since it may be a secret.
  const [{ path: steps = [], message }] = result.issues;
  const field = describePath(steps.map(({ key }) => key as string | number));
  throw new Failure(`${field} must be ${message}`, { location: { file } });
}

const rebase = (file: string | undefined, directory: string) =>
  file && path.resolve(directory, file);

function rebaseCluster(cluster: ClusterEntry, directory: string): ClusterEntry {
  const authority = rebase(cluster['certificate-authority'], directory);
  return { ...cluster, 'certificate-authority': authority };
}

function rebaseUser(user: UserEntry, directory: string): UserEntry {
  const { exec } = user;
  const isPath = exec?.command !== undefined && path.basename(exec.command) !== exec.command;
  return {
    ...user,
    'client-certificate': rebase(user['client-certificate'], directory),
    'client-key': rebase(user['client-key'], directory),
    tokenFile: rebase(user.tokenFile, directory),
    exec: isPath ? { ...exec, command: rebase(exec.command, directory) } : exec,
  };
}
