// What `import ... from 'rollyard'` gives.
export type { Eval, EvalRequest } from '../api/eval.ts';
export { HttpError } from '../api/http.ts';
export type { Subscore } from '../api/result.ts';
export type { Rollout, RolloutRequest } from '../api/rollout.ts';
export type { Task } from '../api/task.ts';
export type { ExecOptions, ExecResult } from './commands.ts';
export type { ActResult } from './endpoints.ts';
export { NoReward, type Grade } from './grade.ts';
export type { LiveRollout } from './live-rollout.ts';
export { Rollyard, type RollyardOptions, type StartOptions } from './rollyard.ts';
