// Reduces what cocotb writes, which quotes the hidden testbench, to facts that may be shown.
import { DOMParser, onErrorStopParsing, type Element } from '@xmldom/xmldom';
import type { TestResult } from '../steps.ts';

/** Reads cocotb's JUnit file. One that is cut short has no results. */
export function parseResults(xml: string): TestResult[] {
  try {
    const document = new DOMParser({ onError: onErrorStopParsing }).parseFromString(xml, 'text/xml');
    return [...document.getElementsByTagName('testcase')].map((testcase) => ({
      name: testcase.getAttribute('name') ?? '',
      outcome: outcomeOf(testcase),
      durationNs: Number(testcase.getAttribute('sim_time_ns')) || 0,
    }));
  } catch {
    return [];
  }
}

function outcomeOf(testcase: Element): TestResult['outcome'] {
  const remark = testcase.getElementsByTagName('*').item(0);
  if (!remark) return 'passed';
  if (remark.tagName === 'skipped') return 'skipped';
  return remark.getAttribute('error_type') === 'SimFailure' ? 'interrupted' : 'failed';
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
