import { generateKeyPairSync } from 'node:crypto';
import { isIP } from 'node:net';
import forge from 'node-forge';

const DAY = 86_400_000;
let serialNumber = 0;

function issue(name, extensions, { issuer, notAfter = Date.now() + DAY } = {}) {
  const encoding = { format: 'pem', type: 'pkcs1' };
  const pair = generateKeyPairSync('rsa', {
    modulusLength: 2048,
    publicKeyEncoding: encoding,
    privateKeyEncoding: encoding,
  });
  const certificate = forge.pki.createCertificate();
  serialNumber += 1;
  certificate.serialNumber = String(1000 + serialNumber);
  certificate.publicKey = forge.pki.publicKeyFromPem(pair.publicKey);
  certificate.validity = {
    notBefore: new Date(Date.now() - 2 * DAY),
    notAfter: new Date(notAfter),
  };
  certificate.setSubject([{ name: 'commonName', value: name }]);
  certificate.setIssuer([{ name: 'commonName', value: issuer?.name ?? name }]);
  certificate.setExtensions(extensions);
  const signingKey = forge.pki.privateKeyFromPem(issuer?.key ?? pair.privateKey);
  certificate.sign(signingKey, forge.md.sha256.create());
  return { name, cert: forge.pki.certificateToPem(certificate), key: pair.privateKey };
}

export function authority(name, options) {
  return issue(name, [{ name: 'basicConstraints', cA: true }], options);
}

/** `names` are host names and addresses. */
export function serverCertificate(names, { commonName = 'server', ...options }) {
  const altNames = names.map((name) =>
    isIP(name) ? { type: 7, ip: name } : { type: 2, value: name },
  );
  const extensions = altNames.length > 0 ? [{ name: 'subjectAltName', altNames }] : [];
  return issue(commonName, [{ name: 'basicConstraints', cA: false }, ...extensions], options);
}
