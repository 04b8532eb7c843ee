// Checks a server's certificate as kubectl does.
import { X509Certificate } from 'node:crypto';
import { isIP } from 'node:net';
import { createSecureContext, type ConnectionOptions, type PeerCertificate } from 'node:tls';
import type { Host } from '../host.ts';
import { systemAuthorities } from './system-authorities.ts';

export interface TlsSettings {
  /** The system's when absent. */
  authorities?: string[];
  cert?: string;
  key?: string;
  /** The name that the certificate must have, in place of the host's. */
  serverName?: string;
  isInsecure?: boolean;
}

/** The options of a connection to a host, which is a name or an address without brackets. */
export type TlsOptionsFor = (hostname: string) => ConnectionOptions;

class WrongCertificateName extends Error {
  readonly code = 'ERR_TLS_CERT_ALTNAME_INVALID';
}

export async function prepareTls(settings: TlsSettings, host: Host): Promise<TlsOptionsFor> {
  const { authorities, cert, key, serverName, isInsecure = false } = settings;
  const ca = authorities ?? (isInsecure ? [] : await systemAuthorities(host));
  // An intermediate, or the server's own certificate, may be the authority.
  const secureContext = createSecureContext({ ca, cert, key, allowPartialTrustChain: true });
  return (hostname) => {
    const name = serverName || hostname;
    return {
      secureContext,
      // Left out, this would follow NODE_TLS_REJECT_UNAUTHORIZED.
      rejectUnauthorized: !isInsecure,
      servername: isIP(name) ? '' : name,
      // Through a proxy, Node takes a server that is given by its address to be "localhost".
      checkServerIdentity: (_guessed, certificate) => checkName(name, certificate),
    };
  };
}

/** Only alternative names count. Node's own check would take the common name too. */
function checkName(name: string, { raw }: PeerCertificate): Error | undefined {
  const certificate = new X509Certificate(raw);
  const match = isIP(name)
    ? certificate.checkIP(name)
    : certificate.checkHost(name.replace(/\.$/, ''), { subject: 'never', partialWildcards: false });
  if (match !== undefined) return undefined;
  const names = certificate.subjectAltName ?? 'no alternative name';
  return new WrongCertificateName(`the certificate is not for ${name}: it has ${names}`);
}
