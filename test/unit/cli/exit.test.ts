import { afterEach, expect, jest, test } from '@jest/globals';

// As on Windows, which has no SIGPIPE.
jest.unstable_mockModule('node:os', () => ({ constants: { signals: { SIGINT: 2 } } }));
const { abort, fail } = await import('../../../operator/cli/exit.ts');

afterEach(() => {
  jest.restoreAllMocks();
  process.exitCode = undefined;
});

test('a closed pipe ends the program with the same code on any system', () => {
  jest.spyOn(process, 'exit').mockImplementation((code) => {
    throw new Error(`exit ${code}`);
  });
  expect(() => abort(Object.assign(new Error(), { code: 'EPIPE' }))).toThrow('exit 141');
});

test('an error that quotes an agent cannot drive the terminal', () => {
  const printed = jest.spyOn(console, 'error').mockImplementation(() => {});
  fail(new Error('tar: \x1b[2J'));
  expect(printed).toHaveBeenCalledWith('rollyard: tar: \uFFFD[2J');
});
