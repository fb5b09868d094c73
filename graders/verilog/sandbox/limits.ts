import type { Limits } from '../../sandbox/process.ts';

/** With Node's own memory and the files in /tmp, this fits the sandbox's 384 MiB. */
export const SIZE_LIMITS: Pick<Limits, 'memoryBytes' | 'fileBytes'> = {
  memoryBytes: 256 * 2 ** 20,
  fileBytes: 16 * 2 ** 20,
};
