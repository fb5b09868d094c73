// A check script that throws would fail the Rollout, and so spare an agent a bad score.
import { readdirSync, readFileSync } from 'node:fs';
import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import type { Block, Document } from '../../../graders/office/document.ts';
import { readDocument, stopReaders } from '../../../graders/office/sandbox/read/index.ts';
import checkSample from '../../../tasks/acct-afc-audit-sampling/hidden/check.ts';
import checkForms from '../../../tasks/medsec-pathology-forms/hidden/check.ts';
import checkReview from '../../../tasks/ops-incident-review/hidden/check.ts';
import checkMemo from '../../../tasks/procure-supplier-memo/hidden/check.ts';
import { anyDocument } from '../../support/documents.ts';

afterAll(stopReaders);

/** A script reads its inputs anew for every document, and a longer table leads it into no other branch. */
function shortened(input: Document): Document {
  const cut = (block: Block) =>
    block.kind === 'table' ? { ...block, rows: block.rows.slice(0, 100) } : block;
  return { ...input, parts: input.parts.map((part) => ({ ...part, blocks: part.blocks.map(cut) })) };
}

describe.each([
  {
    task: 'acct-afc-audit-sampling',
    check: checkSample,
    name: 'Sample',
    headings: ['No', 'Sub-Division', 'Country', 'KRIs', 'Q3', 'Q2', 'Change %', 'Selected'],
    words: [
      '1',
      'Term Lending',
      'Argentina',
      'Total',
      '1471',
      '728',
      'Confidence',
      'Yes',
      'Sample size',
      '68',
    ],
  },
  {
    task: 'medsec-pathology-forms',
    check: checkForms,
    name: 'Testvale',
    headings: ['Patient ID', 'First name', 'Last name', 'Date of birth', 'Accession #', 'Request date'],
    words: ['700084', 'Alfa', 'Testcase', '01/02/2025', 'R011', 'July 2025', 'Testvale Pathology', 'Total'],
  },
  {
    task: 'procure-supplier-memo',
    check: checkMemo,
    name: 'Body',
    headings: ['Supplier', 'Quote', 'Lead time', 'Recycled content', 'Annual cost', 'Compliant'],
    words: ['Echopack', 'Q-5132', '10', '78%', '£181,106', 'Yes', 'Recommendation:', 'Zulu Ltd'],
  },
  {
    task: 'ops-incident-review',
    check: checkReview,
    name: 'Slide 1',
    headings: ['Incident', 'Service', 'Severity', 'Downtime', 'Incidents', 'Allowance'],
    words: ['INC-4191', 'Checkout', '1', '317 min', '13', '720', 'Longest incident:', 'Over allowance:'],
  },
])('$task', ({ task, check, name, headings, words }) => {
  const inputs = new Map<string, Document>();
  beforeAll(async () => {
    const folder = `tasks/${task}/visible/reference_files`;
    for (const file of readdirSync(folder)) {
      inputs.set(file, shortened(await readDocument(file, readFileSync(`${folder}/${file}`))));
    }
  });

  async function isScored(document: Document) {
    const { checks } = await check({
      deliverables: [document, document],
      input: (file) => inputs.get(file)!,
      args: {},
    });
    return Object.values(checks).every(({ value }) => Number(value) >= 0 && Number(value) <= 1);
  }

  /** Random tables seldom have the right headings by themselves. */
  const headed = (block: Block): Block[] =>
    block.kind === 'table' ? [{ ...block, rows: [headings, ...block.rows] }] : [];

  test('scores any document', async () => {
    await fc.assert(
      fc.asyncProperty(anyDocument([...headings, ...words]), async (document) => {
        const parts = document.parts.flatMap((part) => [
          part,
          { ...part, name, blocks: part.blocks.flatMap(headed) },
        ]);
        expect(await isScored({ ...document, parts })).toBe(true);
      }),
      { seed: 1, numRuns: 200 },
    );
  });

  test.each(['1', '1,', '£1 ', ' ', 'a', '(', 'A. ', '1 or '])('scores a long run of %j', async (unit) => {
    const text = unit.repeat(5000 / unit.length);
    const blocks: Block[] = [
      { kind: 'paragraph', text: words.map((word) => word + text).join('\n') },
      { kind: 'table', rows: [headings, ...headings.map((_, column) => words.with(column, text))] },
      {
        kind: 'chart',
        labels: [],
        rows: [
          [null, text],
          [text, text],
        ],
      },
    ];
    expect(await isScored({ path: 'file', format: 'pptx', parts: [{ name, hidden: false, blocks }] })).toBe(
      true,
    );
  });
});
