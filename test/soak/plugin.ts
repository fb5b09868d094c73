// A kubeconfig's exec plugin, which gives a client certificate that is good for two minutes.
import { appendFileSync, readFileSync } from 'node:fs';
import { mkdtempDisposable } from 'node:fs/promises';
import { join } from 'node:path';
import { PKI } from '../../hack/native/layout.ts';
import { certify } from '../support/certificates.ts';

const [user, records] = process.argv.slice(2) as [string, string];
// A certificate's times are whole seconds.
const expiry = new Date(Math.floor(Date.now() / 1000 + 120) * 1000);

await using folder = await mkdtempDisposable(join(records, 'certificate-'));
await certify(folder.path, user, { expiry, authority: PKI });
appendFileSync(join(records, 'issued'), `${expiry.toISOString()}\n`);
const status = {
  clientCertificateData: readFileSync(join(folder.path, 'tls.crt'), 'utf8'),
  clientKeyData: readFileSync(join(folder.path, 'tls.key'), 'utf8'),
  expirationTimestamp: expiry,
};
console.log(
  JSON.stringify({ apiVersion: 'client.authentication.k8s.io/v1', kind: 'ExecCredential', status }),
);
