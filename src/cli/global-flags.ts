// The flags that every command takes, most of them kubectl's connection flags.
import { Failure } from '../base/errors.ts';
import type { ConnectionOptions } from '../kube/api/endpoint.ts';
import { flag, type Flag, type FlagText, type Values } from './flags.ts';

// kubectl takes an empty connection flag as not given, and wrappers rely on that.
const setting = (placeholder: string, describe: string, more: Partial<FlagText> = {}) =>
  flag.custom({ placeholder, describe, ...more }, (value) => value || undefined);

const pathSetting = (placeholder: string, describe: string) =>
  setting(placeholder, describe, { completes: 'files' });

const asUserExtra: Flag<Record<string, string[]> | undefined> = {
  placeholder: 'KEY=VALUE',
  describe: 'Extra field to impersonate. Repeatable.',
  parse(given) {
    const extra = new Map<string, string[]>();
    for (const pair of given) {
      const [, key, value = ''] = /^([^=]+)=(.*)$/.exec(pair) ?? [];
      if (key === undefined) throw new Failure(`"${pair}" is not of the form KEY=VALUE`);
      extra.set(key, [...(extra.get(key) ?? []), value]);
    }
    return extra.size > 0 ? Object.fromEntries(extra) : undefined;
  },
};

export const GLOBAL_FLAGS = {
  kubeconfig: pathSetting(
    'FILE',
    'The kubeconfig to use, in place of KUBECONFIG or ~/.kube/config.',
  ),
  kuberc: pathSetting('FILE', 'Which credential helpers may run, in place of ~/.kube/kuberc.'),
  context: setting('NAME', "The kubeconfig context of Karmada's API server.", {
    aliases: ['karmada-context'],
    completes: 'contexts',
  }),
  namespace: setting('NAME', "The namespace, in place of the context's.", {
    short: 'n',
    completes: 'namespaces',
  }),
  user: setting('NAME', "The kubeconfig user, in place of the context's."),
  server: setting('URL', 'The address of the API server.', { short: 's' }),
  tlsServerName: setting('NAME', "The name to check the server's certificate against."),
  certificateAuthority: pathSetting('FILE', 'The certificate authority to trust.'),
  insecureSkipTlsVerify: flag.boolean({ describe: "Do not check the server's certificate." }),
  token: setting('TOKEN', 'A bearer token.'),
  clientCertificate: pathSetting('FILE', 'A client certificate.'),
  clientKey: pathSetting('FILE', "The client certificate's key."),
  username: setting('NAME', 'A user name for basic authentication.'),
  password: setting('PASSWORD', 'A password for basic authentication.'),
  as: setting('USER', 'User or service account to impersonate.'),
  asUid: setting('UID', 'UID to impersonate.'),
  asGroup: flag.repeated({ placeholder: 'GROUP', describe: 'Group to impersonate. Repeatable.' }),
  asUserExtra,
  requestTimeout: flag.withDefault(
    '0',
    flag.duration({ describe: 'How long to wait for one request; 0 means no limit.' }),
  ),
  disableCompression: flag.boolean({ describe: 'Ask the server not to compress its answers.' }),
  cacheDir: pathSetting('DIR', 'Where discovery is cached, in place of ~/.kube/cache.'),
  warningsAsErrors: flag.boolean({ describe: 'Exit 1 if there was any warning.' }),
  v: flag.withDefault('0', flag.integer({ short: 'v', describe: 'From 6, log each request.' })),
  help: flag.boolean({ short: 'h', describe: 'Show help.', hidden: true }),
};

export type Globals = Values<typeof GLOBAL_FLAGS>;

export function connectionOptions(globals: Globals): ConnectionOptions {
  return { ...globals, asGroups: globals.asGroup };
}
