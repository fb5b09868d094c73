import { execa } from 'execa';
import { chromium } from 'playwright-core';
import { site } from './site.ts';
import { holdCli } from './ssh.ts';

/** A real Chromium, and `rollyard ui` for it to visit. */
export async function openDashboard() {
  const executablePath = (await execa('sh', ['-c', 'command -v chromium'])).stdout;
  const [browser, ui] = await Promise.all([
    chromium.launch({ executablePath }),
    holdCli(site, ['ui', '--no-open', '-o', 'json']),
  ]);
  const url: string = JSON.parse(ui.line).url;
  return {
    browser,
    /** With the token. */
    url,
    addressOf: (path: string) => new URL(`#/${site.namespace}/${path}`, url).href,
    async close() {
      ui.stop();
      await browser.close();
    },
  };
}
