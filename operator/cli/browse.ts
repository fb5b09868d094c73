import { mkdtempDisposableSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import open from 'open';
import type { OutputFlags } from './flags.ts';

const REDIRECT_LIFETIME_MS = 30_000;

export type BrowseFlags = OutputFlags & { port?: number; open: boolean };

/** Prints a page's address, or all that is known of it as JSON, and opens it for a user at a terminal. */
export async function browse(page: { url: string }, flags: BrowseFlags): Promise<void> {
  console.log(flags.output ? JSON.stringify(page) : page.url);
  // Without a browser, the printed address is all there is to offer.
  if (flags.open && process.stdout.isTTY) await open(privateRedirectTo(page.url)).catch(() => {});
}

/** The address holds a secret, and other users of this machine can read a command's arguments. */
function privateRedirectTo(url: string): string {
  const folder = mkdtempDisposableSync(join(tmpdir(), 'rollyard-'));
  const file = join(folder.path, 'open.html');
  writeFileSync(file, `<meta http-equiv="refresh" content="0; url=${url}">`);
  setTimeout(() => folder.remove(), REDIRECT_LIFETIME_MS).unref();
  return pathToFileURL(file).href;
}
