import open from 'open';
import type { OutputFlags } from './flags.ts';

export type BrowseFlags = OutputFlags & { port?: number; open: boolean };

/** Prints a page's address, or all that is known of it as JSON, and opens it for a user at a terminal. */
export async function browse(page: { url: string }, flags: BrowseFlags): Promise<void> {
  console.log(flags.output ? JSON.stringify(page) : page.url);
  // Without a browser, the printed address is all there is to offer.
  if (flags.open && process.stdout.isTTY) await open(page.url).catch(() => {});
}
