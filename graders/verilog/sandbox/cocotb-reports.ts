// Reduces what cocotb writes, which quotes the hidden testbench, to facts that may be shown.
import { SaxesParser, type SaxesTagPlain } from 'saxes';
import type { TestResult } from '../steps.ts';

/** Reads cocotb's JUnit file. One that is cut short has no results. */
export function parseResults(xml: string): TestResult[] {
  const results: TestResult[] = [];
  let current: TestResult | undefined;
  const parser = new SaxesParser();
  parser.on('opentag', (tag) => {
    if (current) current.outcome = outcomeOf(tag);
    else if (tag.name === 'testcase') {
      const { name = '', sim_time_ns: duration } = tag.attributes;
      current = { name, outcome: 'passed', durationNs: Number(duration) || 0 };
      results.push(current);
    }
  });
  parser.on('closetag', ({ name }) => {
    if (name === 'testcase') current = undefined;
  });
  try {
    parser.write(xml).close();
    return results;
  } catch {
    return [];
  }
}

/** Only a test that passed has no remark inside it. */
function outcomeOf(remark: SaxesTagPlain): TestResult['outcome'] {
  if (remark.name === 'skipped') return 'skipped';
  return remark.attributes['error_type'] === 'SimFailure' ? 'interrupted' : 'failed';
}

/** Names the exception in a Python traceback and its line in `fileName`, but never its message. */
export function summariseTraceback(output: string, fileName: string): string | undefined {
  const traceback = output.split('Traceback (most recent call last):\n')[1];
  if (traceback === undefined) return undefined;
  const exception = /^\w+/m.exec(traceback)?.[0] ?? 'an exception';
  const frame = [...traceback.matchAll(/^ {2}File ".*\/(.*)", line (\d+)/gm)].findLast(
    ([, file]) => file === fileName,
  );
  return frame ? `${exception} at line ${frame[2]}` : exception;
}
