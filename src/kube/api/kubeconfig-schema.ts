// The fields of a kubeconfig that we read.
import * as v from 'valibot';
import { boolean, fields, listOf, mapOf, optional, text, type Schema } from '../schema.ts';

// kubectl reads a null item, as a template leaves for an unset variable, as an empty one.
const textList = listOf(v.nullable(text, ''));
const entryList = <T>(entry: Schema<T>) => optional(listOf(v.nullable(entry, {})));

const cluster = fields({
  server: optional(text),
  'certificate-authority': optional(text),
  'certificate-authority-data': optional(text),
  'insecure-skip-tls-verify': optional(boolean),
  'tls-server-name': optional(text),
  'proxy-url': optional(text),
  'disable-compression': optional(boolean),
  extensions: entryList(fields({ name: optional(text), extension: optional(v.unknown()) })),
});

const exec = fields({
  apiVersion: optional(text),
  command: optional(text),
  args: optional(textList),
  env: entryList(fields({ name: optional(text), value: optional(text) })),
  installHint: optional(text),
  provideClusterInfo: optional(boolean),
  interactiveMode: optional(text),
});

const user = fields({
  'client-certificate': optional(text),
  'client-certificate-data': optional(text),
  'client-key': optional(text),
  'client-key-data': optional(text),
  token: optional(text),
  tokenFile: optional(text),
  username: optional(text),
  password: optional(text),
  as: optional(text),
  'as-uid': optional(text),
  'as-groups': optional(textList),
  'as-user-extra': optional(mapOf(v.nullable(textList, []))),
  'auth-provider': optional(
    fields({ name: optional(text), config: optional(mapOf(optional(text))) }),
  ),
  exec: optional(exec),
});

const context = fields({
  cluster: optional(text),
  user: optional(text),
  namespace: optional(text),
});

export const kubeconfigSchema = fields({
  'current-context': optional(text),
  clusters: entryList(fields({ name: optional(text), cluster: optional(cluster) })),
  users: entryList(fields({ name: optional(text), user: optional(user) })),
  contexts: entryList(fields({ name: optional(text), context: optional(context) })),
});

export type ClusterEntry = v.InferOutput<typeof cluster>;
export type ExecEntry = v.InferOutput<typeof exec>;
export type UserEntry = v.InferOutput<typeof user>;
export type ContextEntry = v.InferOutput<typeof context>;
