// Turns a kubeconfig's cluster and user into the headers and TLS settings of a request.
import { createPrivateKey, X509Certificate } from 'node:crypto';
import type { OutgoingHttpHeaders } from 'node:http';
import type { RequestOptions } from 'node:https';
import { KubeConfig } from '@kubernetes/client-node/dist/config.js';
import { Failure } from '../../base/errors.ts';
import type { Endpoint } from './endpoint.ts';
import type { UserEntry } from './kubeconfig-schema.ts';
import { certificatesIn } from './system-authorities.ts';
import type { TlsSettings } from './tls.ts';

interface Applied extends RequestOptions {
  headers: { Authorization?: string };
  ca?: Buffer;
  cert?: Buffer;
  key?: Buffer;
}

export async function headersAndTlsOf(
  endpoint: Endpoint,
): Promise<{ headers: OutgoingHttpHeaders; tls: TlsSettings }> {
  const { server, cluster, user } = endpoint;
  const headers = impersonation(user);
  if (server.protocol === 'http:') return { headers, tls: {} };

  const { ca, cert, key, auth, headers: applied } = await applyCredentials(endpoint);
  const basic = auth && `Basic ${Buffer.from(auth).toString('base64')}`;
  const authorization = applied.Authorization ?? basic;
  const authorities = ca && certificatesIn(ca.toString());
  if (authorities?.length === 0) {
    throw new Failure('the certificate authority holds no PEM certificate', {
      hint: 'certificate-authority names a file, and certificate-authority-data is base64',
    });
  }
  if (cert && key && !new X509Certificate(cert).checkPrivateKey(createPrivateKey(key))) {
    throw new Failure('the client key is not the key of the client certificate');
  }
  return {
    headers: authorization ? { ...headers, authorization } : headers,
    tls: {
      authorities,
      cert: cert?.toString(),
      key: key?.toString(),
      serverName: cluster['tls-server-name'],
      isInsecure: cluster['insecure-skip-tls-verify'],
    },
  };
}

async function applyCredentials({ server, cluster, user }: Endpoint): Promise<Applied> {
  // As in kubectl, a key without a certificate is never read.
  const hasCertificate = user['client-certificate'] || user['client-certificate-data'];
  const key = { keyFile: user['client-key'], keyData: user['client-key-data'] };
  const config = new KubeConfig();
  config.loadFromClusterAndUser(
    {
      name: 'cluster',
      server: server.href,
      caFile: cluster['certificate-authority'],
      caData: cluster['certificate-authority-data'],
      skipTLSVerify: false,
    },
    {
      name: 'user',
      certFile: user['client-certificate'],
      certData: user['client-certificate-data'],
      ...(hasCertificate && key),
      token: user.token,
      username: user.username,
      password: user.password ?? '',
    },
  );
  const applied: Applied = { headers: {} };
  await config.applyToHTTPSOptions(applied);
  return applied;
}

function impersonation(user: UserEntry): OutgoingHttpHeaders {
  // Node sends a header's characters as single bytes.
  const asUtf8 = (value: string) => Buffer.from(value).toString('latin1');
  const headers: OutgoingHttpHeaders = {};
  if (user.as) headers['Impersonate-User'] = asUtf8(user.as);
  if (user['as-uid']) headers['Impersonate-Uid'] = user['as-uid'];
  if (user['as-groups']?.length) headers['Impersonate-Group'] = user['as-groups'].map(asUtf8);
  for (const [key, values] of Object.entries(user['as-user-extra'] ?? {})) {
    headers[`Impersonate-Extra-${encodeURIComponent(key)}`] = values.map(asUtf8);
  }
  return headers;
}
