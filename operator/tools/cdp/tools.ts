import { stripVTControlCharacters } from 'node:util';
import type { Locator, Page } from 'playwright-core';
import * as z from 'zod';
import { messageOf } from '../../api/errors.ts';
import { defineTool } from '../define.ts';
import { chordOf, keyList } from '../keys.ts';
import type { Dial } from '../link.ts';
import { abridged } from '../text.ts';
import type { Toolbox } from '../tool.ts';
import { browserLink, currentPage } from './browser.ts';

const STEP_MS = 10_000;
const CALL_MS = 30_000;
const MS_PER_KEY = 250;
const QUIET_MS = 100;
const MAX_SETTLE_MS = 3_000;
const MAX_HEADING_LENGTH = 500;

/** Resolves once the document has loaded, is not marked busy, and has stopped changing. */
const SETTLED = `new Promise((resolve) => {
  const deadline = Date.now() + ${MAX_SETTLE_MS};
  let changed = false;
  const observer = new MutationObserver(() => (changed = true));
  observer.observe(document, { subtree: true, childList: true, attributes: true, characterData: true });
  (function look() {
    changed = false;
    setTimeout(() => {
      const busy = changed || document.readyState !== 'complete' || document.querySelector('[aria-busy="true"]');
      if (busy && Date.now() < deadline) look();
      else resolve(observer.disconnect());
    }, ${QUIET_MS});
  })();
})`;

const ref = z
  .string()
  .regex(/^(f\d+)?e\d+$/)
  .describe('From the latest snapshot: e12 for an element marked [ref=e12].');

export function browserTools(dial: Dial): Toolbox {
  const link = browserLink(dial);

  function act(signal: AbortSignal, action: (page: Page) => Promise<void>, keys = 0): Promise<string> {
    return link.use(signal, CALL_MS + keys * MS_PER_KEY, async (browser) => {
      try {
        const page = await currentPage(browser);
        page.setDefaultTimeout(STEP_MS);
        await action(page);
        // A navigation cuts the first wait short, and a new tab makes it the wrong one.
        const stayed = await settle(page);
        const shown = await currentPage(browser);
        if (!stayed || shown !== page) await settle(shown);
        return await snapshotOf(shown);
      } catch (cause) {
        throw new Error(stripVTControlCharacters(messageOf(cause)), { cause });
      }
    });
  }

  const tools = [
    defineTool({
      name: 'browser_snapshot',
      description: "Returns the page's accessibility tree, with a ref for each element that can be acted on.",
      input: z.strictObject({}),
      run: (_input, signal) => act(signal, async () => {}),
    }),
    defineTool({
      name: 'browser_click',
      description: 'Clicks an element, and returns the new snapshot.',
      input: z.strictObject({ ref }),
      run: ({ ref }, signal) => act(signal, async (page) => (await elementOf(page, ref)).click({ signal })),
    }),
    defineTool({
      name: 'browser_type',
      description: 'Replaces the text in a field, and returns the new snapshot.',
      input: z.strictObject({
        ref,
        text: z.string().describe('What the field is to hold.'),
        submit: z.boolean().optional().describe('Whether to press Enter afterwards.'),
      }),
      run: ({ ref, text, submit }, signal) =>
        act(signal, async (page) => {
          await (await elementOf(page, ref)).fill(text, { signal });
          if (submit) await page.keyboard.press('Enter');
        }),
    }),
    defineTool({
      name: 'browser_keys',
      description: 'Presses keys in the page, and returns the snapshot after the last.',
      input: z.strictObject({ keys: keyList }),
      run: ({ keys }, signal) => act(signal, (page) => press(page, keys, signal), keys.length),
    }),
  ];
  return { tools, close: async () => link.close() };
}

async function press(page: Page, keys: string[], signal: AbortSignal): Promise<void> {
  for (const key of keys) {
    signal.throwIfAborted();
    await page.keyboard.press(chordOf(key).join('+'));
  }
}

async function elementOf(page: Page, ref: string): Promise<Locator> {
  const element = page.locator(`aria-ref=${ref}`);
  if ((await element.count()) === 0) throw new Error(`The page has no ${ref}. Take a new snapshot.`);
  return element;
}

function settle(page: Page): Promise<boolean> {
  return page.evaluate(SETTLED).then(
    () => true,
    () => false,
  );
}

async function snapshotOf(page: Page): Promise<string> {
  const [title, tree] = await Promise.all([
    page.title(),
    page.ariaSnapshot({ mode: 'ai', timeout: STEP_MS }),
  ]);
  return `${abridged(`URL: ${page.url()}\nTitle: ${title}`, MAX_HEADING_LENGTH)}\n${abridged(tree)}`;
}
