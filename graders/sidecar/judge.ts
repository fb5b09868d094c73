import { messageOf } from '../../operator/api/errors.ts';
import { TOKEN_HEADER } from '../../operator/api/gateway.ts';
import { sendJson, type Destination } from '../../operator/api/http.ts';
import { JUDGE_PATH, NO_JUDGE, type Ruling } from '../../operator/api/judge.ts';
import { Fault } from '../../operator/api/result.ts';
import type { Assignment } from '../../operator/api/sidecar.ts';
import type { Judge } from '../grader.ts';
import { persistently } from './patience.ts';

/** The judge that a Rollout asks for, or else the gateway's own choice. The sidecar never sees its key. */
export async function judgeFor(
  gateway: Destination,
  { judge: wanted, grant }: Assignment,
): Promise<Judge | undefined> {
  if (wanted === NO_JUDGE) return undefined;
  const headers = { [TOKEN_HEADER]: grant };
  const path = `${JUDGE_PATH}?${new URLSearchParams(wanted ? { model: wanted } : {}).toString()}`;
  const { model } = await persistently(() => sendJson<{ model: string }>(gateway, { path, headers })).catch(
    (error: unknown) => {
      throw new Fault('JudgeNotConfigured', messageOf(error));
    },
  );

  return {
    model,
    async ask(question, untilMs) {
      const timeoutMs = Math.max(untilMs - Date.now(), 1);
      const signal = AbortSignal.timeout(timeoutMs);
      let cause = 'It did not answer in time.';
      const request = (): Promise<Ruling> =>
        sendJson<Ruling>(
          gateway,
          { method: 'POST', path: JUDGE_PATH, headers, timeoutMs, signal },
          { ...question, model },
        ).catch((error: unknown) => {
          if (!signal.aborted) cause = messageOf(error);
          throw error;
        });
      return persistently(request, timeoutMs).catch(() => {
        throw new Fault('JudgeUnavailable', `The judge failed, and the submission can be regraded. ${cause}`);
      });
    },
  };
}
