import { execa } from 'execa';

/** Writes a new tls.key and a self-signed tls.crt, good for this name and for loopback. */
export async function certify(folder: string, name: string) {
  const files = ['-keyout', `${folder}/tls.key`, '-out', `${folder}/tls.crt`];
  const subject = ['-subj', `/CN=${name}`, '-addext', `subjectAltName=DNS:${name},IP:127.0.0.1`];
  await execa('openssl', ['req', '-x509', '-newkey', 'ed25519', '-nodes', ...subject, ...files]);
}
