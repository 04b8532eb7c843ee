// Tokens, client certificates, credential helpers and kuberc. A row without `refused` connects.
import { chmodSync } from 'node:fs';
import path from 'node:path';
import { answer } from '../../support/proxy.js';
import { directoryWith } from '../../support/run.js';
import { USUAL } from './servers.js';

const V1 = 'client.authentication.k8s.io/v1';
const REPLY = { apiVersion: V1, kind: 'ExecCredential', status: { token: 'admin' } };
const REFUSED = /did not accept your credentials/;
const NOT_ALLOWED = /"login" is not allowed by the credentialPluginPolicy of/;

const base64 = (text) => Buffer.from(text).toString('base64');
const printing = (reply) => `echo '${JSON.stringify(reply)}'`;

/** A folder with the program `login`. */
function folderWithHelper(script) {
  const folder = directoryWith({ login: `#!/bin/sh\n${script}\n` });
  chmodSync(path.join(folder, 'login'), 0o755);
  return folder;
}

function helper(script, exec) {
  return {
    user: { exec: { apiVersion: V1, command: 'login', interactiveMode: 'Never', ...exec } },
    env: { PATH: `${folderWithHelper(script)}:${process.env.PATH}` },
  };
}

const working = helper(printing(REPLY));
const workingPath = path.join(working.env.PATH.split(':')[0], 'login');
const elsewhere = folderWithHelper(printing(REPLY));

function preference(credentialPluginPolicy, credentialPluginAllowlist) {
  const type = { apiVersion: 'kubectl.config.k8s.io/v1beta1', kind: 'Preference' };
  return { ...type, credentialPluginPolicy, credentialPluginAllowlist };
}

/** `since` is the first minor version of kubectl that gives the row's answer. */
function withKuberc(content, { env, ...row } = {}) {
  const files = { '.kube/kuberc': content };
  return { ...working, files, since: 35, ...row, env: { ...working.env, ...env } };
}

function oidc(secondsLeft) {
  const claims = { exp: Math.floor(Date.now() / 1000) + secondsLeft };
  const token = `e30.${Buffer.from(JSON.stringify(claims)).toString('base64url')}.c2lnbmVk`;
  const config = { 'idp-issuer-url': 'https://127.0.0.1:1', 'client-id': 'us', 'id-token': token };
  return {
    user: { 'auth-provider': { name: 'oidc', config } },
    intercept: loggingIn(`Bearer ${token}`),
  };
}

/** Stands in for an authenticator that the API server does not have. */
const loggingIn = (authorization) => (request, response) => {
  if (request.headers.authorization !== authorization) return answer(response, 401);
  request.headers.authorization = 'Bearer admin';
  return false;
};

/** Goes straight to the API server, whose certificate is also a client's. */
const withCertificate = (userOf) => (_test, _port, plane) => ({
  cluster: { server: plane.url, 'certificate-authority-data': base64(plane.cert) },
  files: { 'user.crt': plane.cert, 'user.key': plane.key },
  ...userOf(plane),
});

const IN_FILES = { 'client-certificate': 'user.crt', 'client-key': 'user.key' };

export const USERS = {
  'a wrong token': { user: { token: 'wrong' }, refused: REFUSED },
  'a token that is a number': {
    user: { token: 1234 },
    refused: /users\[0\].user.token must be a string\n/,
  },
  'a tokenFile': { user: { tokenFile: 'token' }, files: { token: 'admin\r\n' } },
  'a tokenFile, and an old token': {
    user: { token: 'old', tokenFile: 'token' },
    files: { token: 'admin' },
  },
  'a missing tokenFile': { user: { tokenFile: 'token' }, refused: /no such file/ },
  'a missing tokenFile, and a token': { user: { token: 'admin', tokenFile: 'token' } },
  'an empty tokenFile, and a token': {
    user: { token: 'admin', tokenFile: 'token' },
    files: { token: '' },
  },
  'a password': {
    user: { username: 'me', password: 'sésame' },
    intercept: loggingIn(`Basic ${base64('me:sésame')}`),
  },
  'a token and a password': {
    user: { token: 'admin', username: 'me', password: 'word' },
    refused: /user "user" has both a token and a username/,
  },
  'a token and a password alone': {
    user: { token: 'admin', password: 'word' },
    refused: /both a token and a password/,
  },
  'an empty as-user-extra': { user: { token: 'admin', 'as-user-extra': {} } },
  'null items in the other users': {
    edit: ({ users }) => {
      const exec = { apiVersion: V1, command: 'aws', args: ['--profile', null], env: [null] };
      users.push(null, { name: 'other', user: { exec, 'as-user-extra': { team: null } } });
    },
  },
  'a login that sets a large cookie': {
    intercept: (_request, response) => {
      response.setHeader('set-cookie', `session=${'a'.repeat(20_000)}`);
      return false;
    },
  },
  'two users of one name': {
    edit: ({ users }) => users.push(users[0]),
    refused: /two users are named "user"/,
  },

  'a client certificate': { prepare: withCertificate(() => ({ user: IN_FILES })) },
  'a client certificate with no key': {
    prepare: withCertificate(() => ({ user: { 'client-certificate': 'user.crt' } })),
    refused: /client certificate and no key/,
  },
  "a client certificate with another's key": {
    prepare: withCertificate(() => ({
      user: { 'client-certificate': 'user.crt', 'client-key-data': base64(USUAL.certificate.key) },
    })),
    refused: /not the key of the client certificate/,
  },
  'a client certificate in a file and as data': {
    prepare: withCertificate(({ cert }) => ({
      user: { ...IN_FILES, 'client-certificate-data': base64(cert) },
    })),
    refused: /both client-certificate and client-certificate-data/,
  },
  'a client key alone, and a token': { user: { token: 'admin', 'client-key': 'missing.key' } },

  'a helper': working,
  'a helper that gives a certificate': {
    prepare: withCertificate(({ cert, key }) => {
      const status = { clientCertificateData: cert, clientKeyData: key };
      return helper(`cat ${directoryWith({ reply: { ...REPLY, status } })}/reply`);
    }),
  },
  'a helper that leaves a browser running': helper(
    // The browser ends when the test removes the kubeconfig.
    `(while [ -e config ]; do sleep 0.1; done) >/dev/null &\n${printing(REPLY)}`,
  ),
  'a helper that prints a byte order mark': helper(`printf '\\357\\273\\277'\n${printing(REPLY)}`),
  'a helper that needs the CA that a flag names': {
    ...helper(`echo "$KUBERNETES_EXEC_INFO" | grep -q LS0t && ${printing(REPLY)}`, {
      provideClusterInfo: true,
    }),
    files: { 'ca.crt': USUAL.authority.cert },
    flags: ['--certificate-authority=ca.crt'],
  },
  'a helper that fails': { ...helper('exit 3'), refused: /"login" failed: exit code 3/ },
  'a helper that prints no credential': {
    ...helper('echo hello'),
    refused: /printed no ExecCredential/,
  },
  'a helper that answers in another version': {
    ...helper(printing({ ...REPLY, apiVersion: `${V1}beta1` })),
    refused: /answered in .*v1beta1/,
  },
  'a helper of v1beta1, with no interactiveMode': helper(
    printing({ ...REPLY, apiVersion: `${V1}beta1` }),
    { apiVersion: `${V1}beta1`, interactiveMode: undefined },
  ),
  'a helper of v1, with no interactiveMode': {
    ...helper(printing(REPLY), { interactiveMode: undefined }),
    refused: /needs an exec.interactiveMode/,
  },
  'a helper of v1alpha1': {
    ...helper(printing(REPLY), { apiVersion: `${V1}alpha1` }),
    refused: /needs an exec.apiVersion/,
  },
  'a helper that only its own PATH has': {
    ...helper(printing(REPLY), { command: 'login', env: [{ name: 'PATH', value: elsewhere }] }),
    env: { PATH: directoryWith() },
    refused: /"login" was not found/,
  },
  'a failing helper, and a token': { ...helper('exit 3'), flags: ['--token=admin'] },

  'an OIDC token': oidc(3600),
  'an expired OIDC token, with no refresh-token': {
    ...oidc(-60),
    refused: /id-token has expired\nhint: log in again/,
  },
  'the gcp auth-provider': {
    user: { 'auth-provider': { name: 'gcp', config: { 'access-token': 'admin' } } },
    refused: /auth-provider "gcp"/,
  },

  'kuberc with no policy': withKuberc(preference(), { since: 34 }),
  'kuberc that is not YAML': withKuberc('[', { since: 34, says: /kuberc is ignored/ }),
  'kuberc with AllowAll': withKuberc(preference('AllowAll')),
  'kuberc with DenyAll': withKuberc(preference('DenyAll'), { refused: NOT_ALLOWED }),
  'kuberc with DenyAll, and a token': withKuberc(preference('DenyAll'), {
    user: { token: 'admin' },
  }),
  'kuberc with DenyAll, and KUBERC=off': withKuberc(preference('DenyAll'), {
    env: { KUBERC: 'off' },
  }),
  'kuberc that allows the name': withKuberc(preference('Allowlist', [{ name: 'login' }])),
  'kuberc that allows the path': withKuberc(preference('Allowlist', [{ name: workingPath }])),
  'kuberc that allows the command': withKuberc(preference('Allowlist', [{ command: 'login' }]), {
    since: 36,
  }),
  'kuberc that allows another of that name': withKuberc(
    preference('Allowlist', [{ name: path.join(elsewhere, 'login') }]),
    { refused: NOT_ALLOWED },
  ),
  'kuberc with an empty allowlist': withKuberc(preference('Allowlist', []), {
    refused: /missing or empty/,
  }),
  'kuberc with an allowlist and no policy': withKuberc(preference(undefined, [{ name: 'login' }]), {
    refused: /needs credentialPluginPolicy: Allowlist/,
  }),
  'kuberc with a misspelt policy': withKuberc(preference('denyall'), { refused: /not "denyall"/ }),
  '--kuberc': withKuberc('', {
    files: { rc: preference('DenyAll') },
    flags: ['--kuberc=rc'],
    refused: NOT_ALLOWED,
  }),
  KUBERC: withKuberc('', {
    files: { rc: preference('DenyAll') },
    env: { KUBERC: 'rc' },
    refused: NOT_ALLOWED,
  }),
  '--kuberc that is missing': { flags: ['--kuberc=rc'], since: 34, refused: /"rc" does not exist/ },
};
