// In a fresh clone jest goes by a file's size. A slow suite in a small file then ends the run alone, with the other lane idle.
import { basename } from 'node:path';
import Sequencer from '@jest/test-sequencer';

/** Those that take over a minute and a half. */
const SLOW = ['chart', 'evals', 'docs', 'agents', 'faults', 'verilog', 'package', 'cli'];

export default class SlowFirst extends Sequencer {
  override sort(tests) {
    const isSlow = ({ path }) => Number(SLOW.includes(basename(path, '.test.ts')));
    return super.sort(tests).toSorted((a, b) => isSlow(b) - isSlow(a));
  }
}
