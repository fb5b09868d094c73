// Whose doing it is when a dialogue breaks off. What the agent can bring about ends in a grade, and the rest in a fault.
import type { Stop } from '../../api/agent.ts';
import { Fault } from '../../api/result.ts';
import { said, type Model } from '../../models/conversation.ts';
import { ModelError } from '../../models/errors.ts';

const PROBE = {
  system: '',
  messages: [{ role: 'user' as const, content: said('Say yes.') }],
  maxReplyTokens: 16,
};
const PROBE_MS = 5_000;

/** Until the model has acted, nothing in the conversation is its own. */
export function endingOnError(error: unknown, hasActed: boolean): Stop | Fault {
  if (!(error instanceof ModelError)) return new Fault('AgentError', String(error));
  if (hasActed && error.kind === 'tooLong') return 'ContextFull';
  if (hasActed && error.kind === 'refused') return 'Refused';
  return new Fault('ModelRejected', error.message);
}

interface CutOff {
  beganLate: boolean | undefined;
  /** One that has cost the agent more than it must bear. */
  outage: Fault | undefined;
  /** The share of the clock for which the last request has gone unanswered. */
  silentShare: number;
}

/** An agent that was cut off is graded only if it got its time. */
export async function endingAtCutOff(
  { beganLate, outage, silentShare }: CutOff,
  model: Model,
): Promise<Stop | Fault> {
  if (beganLate) return new Fault('RunnerLost', 'The clock ran out, and the runner had begun late.');
  if (outage) return outage;
  if (silentShare > 0.5 && (await isHanging(model)))
    return new Fault('ModelUnavailable', 'The provider was silent for over half of the clock.');
  return 'CutOff';
}

/** A model that rambles is as silent as a provider that hangs, but only the second leaves a short question unanswered. */
function isHanging(model: Model): Promise<boolean> {
  return model(PROBE, AbortSignal.timeout(PROBE_MS)).then(
    () => false,
    (error: ModelError) => error.kind === 'passing',
  );
}
