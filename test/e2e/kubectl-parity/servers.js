// Certificates, proxies and redirects. A row without `refused` connects.
import { createServer } from 'node:http';
import { authority, serverCertificate } from '../../support/certificates.js';
import { answer, listen } from '../../support/proxy.js';
import { connectProxy, socksProxy } from '../../support/tunnels.js';

const root = authority('root');
const stranger = authority('stranger');
const intermediate = authority('intermediate', { issuer: root });
const signed = (names, more) => serverCertificate(names, { issuer: root, ...more });

const good = signed(['127.0.0.1', '192.0.2.7', '2001:db8::7', 'karmada.test', '*.eu.karmada.test']);
const forLocalhost = signed(['localhost']);
const commonNameOnly = signed([], { commonName: 'karmada.test' });
const expired = signed(['127.0.0.1'], { notAfter: Date.now() - 3_600_000 });
const underIntermediate = signed(['127.0.0.1'], { issuer: intermediate });
const chained = { ...underIntermediate, cert: underIntermediate.cert + intermediate.cert };
const ofStranger = signed(['127.0.0.1'], { issuer: stranger });

export const USUAL = { certificate: good, authority: root };

const base64 = (text) => Buffer.from(text).toString('base64');
const trusting = ({ cert }) => ({ 'certificate-authority-data': base64(cert) });
const NO_AUTHORITY = { 'certificate-authority-data': undefined };
const UNTRUSTED = /no secure connection .*(unable to|self-signed)/;
const WRONG_NAME = /no secure connection .*the certificate is not for/;

const through = (startProxy, server, options) => async (test, port) => ({
  cluster: { 'proxy-url': await startProxy(test, port, options), ...(server && { server }) },
});

const redirecting = (status, origin) => (request, response) => {
  const isMoved = request.url.startsWith('/moved/');
  if (isMoved) request.url = request.url.slice('/moved'.length);
  return !isMoved && answer(response, status, {}, { location: `${origin}/moved${request.url}` });
};

export const SERVERS = {
  'the usual': {},
  'another authority': { cluster: trusting(stranger), refused: UNTRUSTED },
  'an expired certificate': { certificate: expired, refused: /certificate has expired/ },
  'a certificate for another name': { certificate: forLocalhost, refused: WRONG_NAME },
  'an intermediate as the authority': { certificate: chained, cluster: trusting(intermediate) },
  'a chain up to the authority': { certificate: chained },
  'a chain that lacks its intermediate': { certificate: underIntermediate, refused: UNTRUSTED },
  "the server's own certificate as the authority": { cluster: trusting(good) },
  "another server's certificate as the authority": {
    cluster: trusting(forLocalhost),
    refused: UNTRUSTED,
  },
  'two authorities, saved on Windows': {
    cluster: trusting({ cert: `# ours\r\n${stranger.cert}${root.cert}` }),
  },
  'an authority that is not PEM': { cluster: trusting({ cert: 'words' }), refused: /no PEM/ },
  'an authority in a file and as data': {
    cluster: { 'certificate-authority': 'ca.crt' },
    files: { 'ca.crt': root.cert },
    refused: /both certificate-authority and/,
  },
  'an authority in a missing file': {
    cluster: { ...NO_AUTHORITY, 'certificate-authority': 'ca.crt' },
    refused: /no such file.*ca\.crt/,
  },

  'insecure-skip-tls-verify': { cluster: { ...NO_AUTHORITY, 'insecure-skip-tls-verify': true } },
  'insecure-skip-tls-verify with an authority': {
    cluster: { 'insecure-skip-tls-verify': true },
    refused: /cluster "karmada" has both a certificate authority and insecure-skip-tls-verify/,
  },
  'insecure-skip-tls-verify in quotes': {
    cluster: { ...NO_AUTHORITY, 'insecure-skip-tls-verify': 'true' },
    refused: /insecure-skip-tls-verify must be true or false/,
  },
  '--insecure-skip-tls-verify over an authority': {
    cluster: trusting(stranger),
    flags: ['--insecure-skip-tls-verify'],
  },
  '--insecure-skip-tls-verify with --certificate-authority': {
    files: { 'ca.crt': root.cert },
    flags: ['--insecure-skip-tls-verify', '--certificate-authority=ca.crt'],
    refused: /both a certificate authority and/,
  },
  'NODE_TLS_REJECT_UNAUTHORIZED=0': { env: { NODE_TLS_REJECT_UNAUTHORIZED: '0' } },
  'NODE_TLS_REJECT_UNAUTHORIZED=0, and another authority': {
    cluster: trusting(stranger),
    env: { NODE_TLS_REJECT_UNAUTHORIZED: '0' },
    refused: UNTRUSTED,
  },

  "no authority, and the system's lack it": { cluster: NO_AUTHORITY, refused: UNTRUSTED },
  SSL_CERT_FILE: {
    cluster: NO_AUTHORITY,
    files: { 'all.pem': stranger.cert + root.cert },
    env: { SSL_CERT_FILE: 'all.pem' },
  },
  SSL_CERT_DIR: {
    cluster: NO_AUTHORITY,
    files: { 'a/stranger.pem': stranger.cert, 'b/notes': 'words', 'b/root.crt': root.cert },
    env: { SSL_CERT_DIR: 'missing:a:b' },
  },
  'SSL_CERT_FILE with a damaged certificate first': {
    cluster: NO_AUTHORITY,
    files: { 'all.pem': stranger.cert.replace(/\n.{8}/, '\n') + root.cert },
    env: { SSL_CERT_FILE: 'all.pem' },
  },
  "SSL_CERT_FILE, and the kubeconfig's own authority": {
    cluster: trusting(stranger),
    files: { 'all.pem': root.cert },
    env: { SSL_CERT_FILE: 'all.pem' },
    refused: UNTRUSTED,
  },

  'a name as tls-server-name': { cluster: { 'tls-server-name': 'karmada.test' } },
  'an address as tls-server-name': { cluster: { 'tls-server-name': '192.0.2.7' } },
  'a tls-server-name under a wildcard': { cluster: { 'tls-server-name': 'api.eu.karmada.test' } },
  'a wrong name as tls-server-name': {
    cluster: { 'tls-server-name': 'other.test' },
    refused: WRONG_NAME,
  },
  'a wrong address as tls-server-name': {
    cluster: { 'tls-server-name': '192.0.2.8' },
    refused: WRONG_NAME,
  },
  'a certificate with only a common name': {
    certificate: commonNameOnly,
    cluster: { 'tls-server-name': 'karmada.test' },
    refused: WRONG_NAME,
  },

  'SOCKS5, to an address': { prepare: through(socksProxy) },
  'SOCKS5, to a name': { prepare: through(socksProxy, 'https://karmada.test') },
  'SOCKS5, to an IPv6 address': { prepare: through(socksProxy, 'https://[2001:db8::7]:6443') },
  'SOCKS5, to an address, with a certificate for localhost': {
    certificate: forLocalhost,
    prepare: through(socksProxy),
    refused: WRONG_NAME,
  },
  'a proxy, to an address': { prepare: through(connectProxy) },
  'a proxy, to an address, with a certificate for localhost': {
    certificate: forLocalhost,
    prepare: through(connectProxy),
    refused: WRONG_NAME,
  },
  'a proxy, to an IPv6 address': {
    prepare: through(connectProxy, 'https://[2001:db8::7]:6443', {
      refuses: ({ url }) => (url === '[2001:db8::7]:6443' ? undefined : 400),
    }),
  },
  'a proxy that wants a password': {
    async prepare(test, port) {
      const refuses = ({ headers }) =>
        headers['proxy-authorization'] === `Basic ${base64('me:p@ss')}` ? undefined : 407;
      const address = await connectProxy(test, port, { refuses });
      return { cluster: { 'proxy-url': address.replace('//', '//me:p%40ss@') } };
    },
  },
  'a proxy that refuses': {
    prepare: through(connectProxy, undefined, { refuses: () => 404 }),
    refused: /cannot reach .*the proxy answered 404 Not Found/,
  },
  "an https proxy signed by the cluster's authority": {
    prepare: through(connectProxy, undefined, { certificate: good }),
  },
  'an https proxy signed by another': {
    prepare: through(connectProxy, undefined, { certificate: ofStranger }),
    refused: UNTRUSTED,
  },
  'an https proxy signed by another, and NODE_TLS_REJECT_UNAUTHORIZED=0': {
    prepare: through(connectProxy, undefined, { certificate: ofStranger }),
    env: { NODE_TLS_REJECT_UNAUTHORIZED: '0' },
    refused: UNTRUSTED,
  },
  'a proxy of another kind': {
    cluster: { 'proxy-url': 'ftp://127.0.0.1' },
    refused: /not an http, https or socks5 URL/,
  },
  HTTPS_PROXY: {
    prepare: async (test, port) => ({
      cluster: { server: 'https://karmada.test' },
      env: { HTTPS_PROXY: await connectProxy(test, port) },
    }),
  },
  'a proxy, to a server without TLS': {
    async prepare(test, _port, plane) {
      const relay = createServer((request, response) => {
        const { pathname, search } = new URL(request.url);
        plane.request('GET', pathname + search).then(
          (body) => answer(response, 200, body),
          (error) => answer(response, error.status),
        );
      });
      const proxy = `http://127.0.0.1:${await listen(test, relay)}`;
      return { cluster: { server: 'http://karmada.test:8001', 'proxy-url': proxy } };
    },
  },

  'a 307': { intercept: redirecting(307, '') },
  'a 302': { intercept: redirecting(302, '') },
  'a redirect without end': {
    intercept: ({ url }, response) => answer(response, 307, {}, { location: url }),
    refused: /redirects more than 10 times/,
  },
};
