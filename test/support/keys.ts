import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { folderWith } from './folders.ts';

export async function newKey(type = 'ed25519') {
  const file = join(folderWith(), 'key');
  await execa('ssh-keygen', ['-q', '-t', type, '-N', '', '-f', file]);
  return { file, publicKey: readFileSync(`${file}.pub`, 'utf8') };
}
