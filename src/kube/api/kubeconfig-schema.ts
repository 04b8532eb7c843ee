// The fields of a kubeconfig that we read.
import * as v from 'valibot';
import { boolean, fields, listOf, mapOf, optional, text } from '../schema.ts';

const cluster = fields({
  server: optional(text),
  'certificate-authority': optional(text),
  'certificate-authority-data': optional(text),
  'insecure-skip-tls-verify': optional(boolean),
  'tls-server-name': optional(text),
  'proxy-url': optional(text),
  'disable-compression': optional(boolean),
  extensions: optional(listOf(fields({ name: optional(text), extension: optional(v.unknown()) }))),
});

const exec = fields({
  apiVersion: optional(text),
  command: optional(text),
  args: optional(listOf(text)),
  env: optional(listOf(fields({ name: optional(text), value: optional(text) }))),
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
  'as-groups': optional(listOf(text)),
  'as-user-extra': optional(mapOf(listOf(text))),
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
  clusters: optional(listOf(fields({ name: optional(text), cluster: optional(cluster) }))),
  users: optional(listOf(fields({ name: optional(text), user: optional(user) }))),
  contexts: optional(listOf(fields({ name: optional(text), context: optional(context) }))),
});

export type ClusterEntry = v.InferOutput<typeof cluster>;
export type ExecEntry = v.InferOutput<typeof exec>;
export type UserEntry = v.InferOutput<typeof user>;
export type ContextEntry = v.InferOutput<typeof context>;
