// Reads which credential helpers kubectl's preferences allow. Their aliases and defaults are for
// kubectl's own commands.
import { existsSync } from 'node:fs';
import path from 'node:path';
import type * as v from 'valibot';
import { Failure, UsageError } from '../../base/errors.ts';
import { textAt } from '../../base/json.ts';
import { MAX_MANIFEST_BYTES } from '../../base/limits.ts';
import { readFile } from '../files/inputs.ts';
import type { Host } from '../host.ts';
import { fields, listOf, optional, text, validateOrThrow } from '../schema.ts';
import { readDocuments } from '../yaml/read.ts';

/** Absent when every helper may run. */
export interface HelperPolicy {
  file: string;
  allowed: string[];
}

const API_VERSIONS = ['kubectl.config.k8s.io/v1beta1', 'kubectl.config.k8s.io/v1alpha1'];

const preferenceSchema = fields({
  credentialPluginPolicy: optional(text),
  // kubectl 1.36 renamed `name` to `command`.
  credentialPluginAllowlist: optional(
    listOf(fields({ name: optional(text), command: optional(text) })),
  ),
});

type Preference = v.InferOutput<typeof preferenceSchema>;

export async function loadHelperPolicy(
  flag: string | undefined,
  host: Host,
): Promise<HelperPolicy | undefined> {
  const { KUBERC, KUBECTL_KUBERC } = host.env;
  if (KUBERC === 'off' || KUBECTL_KUBERC?.toLowerCase() === 'false') {
    if (flag) throw new UsageError('--kuberc is given, and KUBERC or KUBECTL_KUBERC turns it off');
    return undefined;
  }
  const named = flag || KUBERC;
  const file = named || path.join(host.home, '.kube', 'kuberc');
  if (!named && !existsSync(file)) return undefined;

  const preference = await readPreference(file, host).catch((error: unknown): Preference => {
    if (named || !(error instanceof Failure)) throw error;
    host.warn(`${file} is ignored, as in kubectl: ${error.message}`);
    return {};
  });
  return policyOf(preference, file);
}

async function readPreference(file: string, host: Host): Promise<Preference> {
  const source = await readFile(file, host, MAX_MANIFEST_BYTES);
  const documents = [...readDocuments(source, { warn: host.warn, recordsLines: false })];
  if (documents.length === 0) return {};
  const preference = documents.find(
    (document) =>
      textAt(document, 'kind') === 'Preference' &&
      API_VERSIONS.includes(textAt(document, 'apiVersion') ?? ''),
  );
  if (preference) return validateOrThrow(preferenceSchema, preference);
  throw new Failure(`no Preference of ${API_VERSIONS[0]}`, { location: { file } });
}

function policyOf(preference: Preference, file: string): HelperPolicy | undefined {
  const failure = (message: string) => new Failure(message, { location: { file } });
  const { credentialPluginAllowlist: entries } = preference;
  const policy = preference.credentialPluginPolicy || 'AllowAll';
  if (policy === 'AllowAll' || policy === 'DenyAll') {
    if (entries) throw failure('credentialPluginAllowlist needs credentialPluginPolicy: Allowlist');
    return policy === 'DenyAll' ? { file, allowed: [] } : undefined;
  }
  if (policy !== 'Allowlist') {
    throw failure(`credentialPluginPolicy must be AllowAll, DenyAll or Allowlist, not "${policy}"`);
  }
  if (!entries?.length) throw failure('credentialPluginAllowlist is missing or empty');
  const allowed = entries.map(({ name, command }, index) => {
    const program = command || name;
    const entry = `credentialPluginAllowlist[${index}]`;
    if (!program || (name && name !== program)) throw failure(`${entry} must name one command`);
    if (path.normalize(program) !== program) throw failure(`${entry} must be a normalized path`);
    return program;
  });
  return { file, allowed };
}
