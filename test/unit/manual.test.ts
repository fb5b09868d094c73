// What can be checked without a cluster. test/e2e/docs.test.ts runs the guides.
import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from '@jest/globals';
import Slugger from 'github-slugger';
import { parse } from 'shell-quote';
import { parseOnly } from '../support/commands.ts';
import { blocksIn, PAGES, tokensIn } from '../support/manual.ts';
import { WALKTHROUGHS } from '../support/walkthroughs.ts';

/** The `sh` blocks that no test runs as they stand, each known by some of its words, under the reason. */
const UNRUN = {
  'It runs these tests': ['make demo', 'make generate'],
  'It needs a real model': [
    'create secret generic agent-anthropic',
    'create secret generic judge',
    '# a row for each attempt',
    '# Let a model try another goal',
    '# Score a model on every Task',
    '# Ask another judge',
  ],
  'It needs Claude Code': ['claude -p', '# Make Claude Code the agent'],
  'It needs a registry or a cluster of your own': [
    'make push REGISTRY',
    'create secret docker-registry',
    'helm install team-a',
    '# Check a namespace',
  ],
  'It changes what other tests share': [
    'npm install -g',
    'helm uninstall',
    'ignore-network-policies',
    'import gdpval',
  ],
  'It takes minutes': ['# Look for a rare flake'],
  'It is for three different shells': ['completion fish'],
};

function anchorsIn(page: string) {
  const slugger = new Slugger();
  return tokensIn(page).flatMap((token) => (token.type === 'heading' ? slugger.slug(token.text) : []));
}

function linksIn(page: string) {
  return tokensIn(page)
    .flatMap((token) => (token.type === 'link' || token.type === 'image' ? (token.href as string) : []))
    .filter((href) => !/^\w+:/.test(href))
    .map((href) => {
      const [path, anchor] = href.split('#');
      return { href, file: path ? join(dirname(page), path) : page, anchor };
    });
}

/** The arguments of each call of `rollyard`. */
function callsIn(script: string) {
  const calls =
    script.replaceAll('\\\n', '').match(/(?<=(^|\(|coproc |-- |[;&|] ) *rollyard )[^;\n]*/gm) ?? [];
  return calls.map((call) => {
    const words = parse(call, () => 'value');
    const end = words.findIndex((word) => typeof word !== 'string');
    return (end < 0 ? words : words.slice(0, end)) as string[];
  });
}

describe.each(PAGES)('%s', (page) => {
  test('has no broken link', () => {
    const broken = linksIn(page).filter(
      ({ file, anchor }) => !existsSync(file) || (anchor && !anchorsIn(file).includes(anchor)),
    );
    expect(broken.map(({ href }) => href)).toEqual([]);
  });

  test('shows only commands that parse', () => {
    const whole = blocksIn(page, 'sh').flatMap(callsIn).map(parseOnly);
    // In a sentence, a command may lack its arguments, or have placeholders for them.
    const mentioned = tokensIn(page)
      .flatMap((token) => (token.type === 'codespan' ? callsIn(token.text) : []))
      .map(parseOnly)
      .filter(({ code }) => code?.startsWith('commander.unknown'));
    expect([...whole, ...mentioned].flatMap(({ error }) => error ?? [])).toEqual([]);
  });
});

test('every block of commands is run, or is listed with the reason why not', () => {
  const unrun = PAGES.flatMap((page) => blocksIn(page, 'sh')).filter(
    (block) => !WALKTHROUGHS.some(({ script }) => script.includes(block)),
  );
  const listed = Object.values(UNRUN).flat();
  const known = unrun.map((block) => listed.find((words) => block.includes(words)) ?? block);
  expect(known.toSorted()).toEqual(listed.toSorted());
});

test('every page is linked from another', () => {
  const linked = PAGES.flatMap((page) => linksIn(page).flatMap(({ file }) => (file === page ? [] : file)));
  expect(PAGES.filter((page) => page !== 'README.md' && !linked.includes(page))).toEqual([]);
});

test('the check of commands finds them in scripts', () => {
  const script = 'a=$(rollyard start x); rollyard ssh $a \\\n -- ls > out\nhelm test rollyard -n y\n';
  expect(callsIn(script)).toEqual([
    ['start', 'x'],
    ['ssh', 'value', '--', 'ls'],
  ]);
});
