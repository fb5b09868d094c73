import * as z from 'zod';
import { messageOf } from '../../operator/api/errors.ts';
import { FORMAT_VERSIONS, requireKnownVersion } from '../../operator/api/formats.ts';
import { Fault } from '../../operator/api/result.ts';
import type { Files } from '../../operator/api/submission.ts';
import { gameSchema } from './game.ts';
import type { AppState } from './protocol.ts';
import { todoListSchema } from './todo.ts';

const STATE_FILE = 'state.json';

const stateSchema = z.discriminatedUnion('app', [gameSchema, todoListSchema]);

export function submissionOf(state: AppState): Files {
  const file = { version: FORMAT_VERSIONS['browser submission'], state };
  return new Map([[STATE_FILE, Buffer.from(JSON.stringify(file))]]);
}

/** Only the grader writes this file, so a bad one is never the agent's doing. */
export function stateIn(submission: Files): AppState {
  try {
    const { version, state } = JSON.parse(String(submission.get(STATE_FILE))) as Record<string, unknown>;
    requireKnownVersion('browser submission', version);
    return stateSchema.parse(state, { jitless: true });
  } catch (cause) {
    throw new Fault('GraderError', `The submission has no valid ${STATE_FILE}. ${messageOf(cause)}`, {
      cause,
    });
  }
}
