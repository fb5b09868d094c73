import type { Subscore } from '../api/result.ts';
import type { Rollout } from '../api/rollout.ts';
import { gradeOf } from '../client/grade.ts';
import { fits } from './frames.ts';
import type { Choice } from './templates.ts';

const ROUNDING = 1e-4;

/** The client fails a grade whose subscores have any other key. */
interface HudSubscore {
  name: string;
  value: number;
  weight: number;
  children?: HudSubscore[];
  info?: { message: string };
}

export interface HudGrade {
  score: number;
  done: true;
  isError: false;
  content: string;
  info: Record<string, unknown>;
  subscores?: HudSubscore[];
}

interface Detail {
  depth: number;
  messages: boolean;
}

/** Tried in turn, until the grade fits a frame. */
const DETAILS: Detail[] = [
  { depth: 2, messages: true },
  { depth: 2, messages: false },
  { depth: 1, messages: false },
];

/** Throws `NoReward` unless the Rollout is Graded. */
export function hudGradeOf(rollout: Rollout, { unused = [], validateMode }: Choice): HudGrade {
  const { reward, passed, reason, message, subscores } = gradeOf(rollout);
  const { metadata, spec, status } = rollout;
  const score = validateMode === 'baseline_fail' ? 1 - reward : reward;
  const info = {
    rollout: metadata.name,
    task: spec.task,
    seed: status.seed,
    reason,
    passed,
    judge: status.provenance?.judge,
    validate_mode: validateMode,
    ...(unused.length > 0 && { unused_args: unused }),
  };
  const bare = { score, done: true, isError: false, content: message } as const;

  for (const detail of DETAILS) {
    const grade = {
      ...bare,
      info: detail === DETAILS[0] ? info : { ...info, truncated: true },
      subscores: addingUpTo(score, translate(subscores, detail)),
    };
    if (fits(grade)) return grade;
  }
  return { ...bare, info: { ...info, truncated: true } };
}

function translate(subscores: readonly Subscore[], { depth, messages }: Detail): HudSubscore[] {
  return subscores.map(({ name, value, weight = 1 / subscores.length, message, subscores: parts }) => ({
    name,
    value,
    weight,
    ...(depth > 1 && parts?.length && { children: translate(parts, { depth: depth - 1, messages }) }),
    ...(messages && message && { info: { message } }),
  }));
}

/** HUD expects the weighted sum to be the score. Under a cap, or where all must pass, it is not. */
function addingUpTo(score: number, subscores: HudSubscore[]): HudSubscore[] | undefined {
  if (subscores.length === 0) return undefined;
  const weights = subscores.reduce((sum, { weight }) => sum + weight, 0);
  const total = subscores.reduce((sum, { weight, value }) => sum + weight * value, 0);
  const addsUp = Math.abs(weights - 1) < ROUNDING && Math.abs(total - score) < ROUNDING;
  return addsUp ? subscores : [{ name: 'reward', value: score, weight: 1, children: subscores }];
}
