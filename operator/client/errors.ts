// The one catalogue of the HTTP API's errors.
import * as z from 'zod';
import { messageOf } from '../api/errors.ts';
import { HttpError } from '../api/http.ts';
import { GatewayDown } from '../tools/tool.ts';
import { NoReward } from './grade.ts';

const CODES = {
  400: 'BadRequest',
  401: 'Unauthenticated',
  403: 'Forbidden',
  404: 'NotFound',
  409: 'Conflict',
  413: 'TooLarge',
  422: 'Refused',
  424: 'NoReward',
  429: 'TooManyRequests',
  502: 'Unreachable',
} as const;
type Status = keyof typeof CODES;

/** It has no `reward`, so a careless caller cannot take a fault for a score. */
export const errorSchema = z.object({
  error: z.enum(CODES).describe('Goes with the HTTP status.'),
  message: z.string().describe('The cause, for a person.'),
  name: z.string().optional().describe("With `NoReward`: the Rollout's name."),
  phase: z.string().optional().describe('With `NoReward`: Failed or Cancelled.'),
  reason: z.string().optional().describe("With `NoReward`: the Rollout's reason."),
});

export function answerTo(error: unknown): { status: Status; body: z.infer<typeof errorSchema> } {
  if (error instanceof GatewayDown) return answerTo(error.cause);
  const message = messageOf(error);
  if (error instanceof NoReward) {
    const { metadata, status } = error.rollout;
    return {
      status: 424,
      body: { error: CODES[424], message, name: metadata.name, phase: status.phase, reason: status.reason },
    };
  }
  const status = nearestStatus(
    error instanceof HttpError ? error.status : ((error as { statusCode?: number }).statusCode ?? 502),
  );
  return { status, body: { error: CODES[status], message } };
}

function nearestStatus(status: number): Status {
  if (status in CODES) return status as Status;
  // A sidecar says this once the agent's time is over.
  if (status === 410) return 409;
  return status < 500 ? 400 : 502;
}
