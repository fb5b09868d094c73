import { expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import { excerpt, replaceOnce } from '../../../operator/tools/ssh/contents.ts';
import { MAX_TEXT_LENGTH } from '../../../operator/tools/text.ts';

test('following the offsets reads each line of a file once', async () => {
  const line = fc.nat(7_000).map((length) => `${'é'.repeat(length)}\n`);
  const limit = fc.option(fc.integer({ min: 1, max: 4 }), { nil: undefined });
  const property = fc.property(fc.array(line, { minLength: 1 }), limit, (lines, maxLines) => {
    let read = '';
    for (let offset = 1; offset;) {
      const bytes = Buffer.from(lines.slice(offset - 1).join('')).subarray(0, MAX_TEXT_LENGTH + 1);
      const [text, next] = excerpt(bytes, offset, maxLines).split(/\[more follows.* (\d+)\]/);
      read += text;
      offset = Number(next);
    }
    expect(read).toBe(lines.join(''));
  });
  await fc.assert(property, { seed: 1 });
});

test('a line that is too long is cut, and can be passed', () => {
  expect(excerpt(Buffer.alloc(MAX_TEXT_LENGTH + 1, 'x'), 4)).toMatch(/^x{16000}\n\[line 4 is cut.*offset 5/);
});

test('an edit needs exactly one match, and leaves other bytes alone', () => {
  expect([...replaceOnce(Buffer.from([0xff, 0xc3, 0xa9, 0]), 'é', 'e')]).toEqual([0xff, 0x65, 0]);
  expect(() => replaceOnce(Buffer.from('aaa'), 'aa', '')).toThrow('more than once');
  expect(() => replaceOnce(Buffer.from('aaa'), 'b', '')).toThrow('not in the file');
});
