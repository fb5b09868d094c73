import { join } from 'node:path';
import { execa } from 'execa';
import { LOCAL } from '../../hack/lib/paths.ts';

/** The one that comes with Node. Debian 12's cannot make a certificate last less than a day. */
const OPENSSL = join(LOCAL, 'toolchain/bin/openssl');

interface Terms {
  expiry?: Date;
  /** A folder with the ca.crt and ca.key that sign it. */
  authority?: string;
}

/** Writes a new tls.key and tls.crt, good for this name and for loopback. */
export async function certify(folder: string, name: string, { expiry, authority }: Terms = {}) {
  const subject = ['-subj', `/CN=${name}`, '-addext', `subjectAltName=DNS:${name},IP:127.0.0.1`];
  const files = ['-keyout', `${folder}/tls.key`, '-out', `${folder}/tls.crt`];
  const terms = [
    ...(expiry ? ['-not_after', expiry.toISOString().replaceAll(/[-:T]|\.\d+/g, '')] : []),
    ...(authority ? ['-CA', `${authority}/ca.crt`, '-CAkey', `${authority}/ca.key`] : []),
  ];
  await execa(OPENSSL, ['req', '-x509', '-newkey', 'ed25519', '-nodes', ...subject, ...files, ...terms]);
}
