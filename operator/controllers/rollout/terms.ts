// Whether a Rollout can be attempted at all, and on what terms.
import ssh2 from 'ssh2';
import { renderPrompt, resolveArgs, type Args } from '../../api/args.ts';
import { workspaceBytes, type Environment } from '../../api/environment.ts';
import { inMiB, MAX_PROMPT_LENGTH } from '../../api/limits.ts';
import type { FaultReason } from '../../api/result.ts';
import type { Rollout } from '../../api/rollout.ts';
import { hiddenExcess, scriptOf } from '../../api/script.ts';
import { taskDigest, totalBytes, type Task } from '../../api/task.ts';
import { poolKey, servicesOf, variantOf } from '../pod/variant.ts';

export interface Terms {
  task: Task;
  environment: Environment;
  pool: string;
  args: Args;
  prompt: string;
  seed: number;
  timeoutSeconds: number;
  gradingTimeoutSeconds: number;
}

interface Objection {
  reason: FaultReason;
  message: string;
}

export function termsOf(
  { metadata, spec }: Rollout,
  task: Task | undefined,
  environment: Environment | undefined,
): Terms | Objection {
  const where = `in namespace "${metadata.namespace}"`;
  if (!task) return { reason: 'TaskNotFound', message: `There is no Task "${spec.task}" ${where}.` };
  if (spec.taskDigest && spec.taskDigest !== taskDigest(task))
    return { reason: 'TaskChanged', message: `Task "${spec.task}" has changed since its digest was pinned.` };
  if (!environment) {
    const message = `Task "${spec.task}" needs Environment "${task.spec.environment}", and there is none ${where}.`;
    return { reason: 'EnvironmentNotFound', message };
  }

  const misfit = sizeProblem(task, environment) ?? containerProblem(task, environment);
  if (misfit) return { reason: 'InvalidTask', message: misfit };
  if (spec.regrade && scriptOf(task.spec) && servicesOf(environment.spec, task.spec).length > 0) {
    const message = `Task "${spec.task}" cannot be regraded: the state of its services is not stored.`;
    return { reason: 'InvalidTask', message };
  }

  const resolved = resolveArgs(task.spec.args, spec.args ?? {});
  if ('problem' in resolved) return { reason: 'InvalidArguments', message: resolved.problem };
  const prompt = renderPrompt(task.spec.prompt, resolved.args);
  if (prompt.length > MAX_PROMPT_LENGTH) {
    return { reason: 'InvalidArguments', message: `The prompt grows past ${MAX_PROMPT_LENGTH} characters.` };
  }

  const key = spec.access?.sshPublicKey;
  if (key !== undefined && ssh2.utils.parseKey(key) instanceof Error) {
    return {
      reason: 'InvalidAccess',
      message: 'spec.access.sshPublicKey is not a whole OpenSSH public key.',
    };
  }

  return {
    task,
    environment,
    pool: poolKey(environment.metadata, variantOf(task, environment)?.id),
    args: resolved.args,
    prompt,
    // A UID is random, and the same for every controller that looks.
    seed: spec.seed ?? Number.parseInt(metadata.uid.slice(0, 8), 16),
    timeoutSeconds: spec.timeoutSeconds ?? task.spec.timeoutSeconds,
    gradingTimeoutSeconds:
      environment.spec.gradingTimeoutSeconds + (scriptOf(task.spec)?.timeoutSeconds ?? 0),
  };
}

function sizeProblem({ spec }: Task, environment: Environment): string | undefined {
  const excess = hiddenExcess(totalBytes(spec.hidden), spec.grader.name);
  if (excess) return `The hidden files take ${excess}`;
  // A full workspace is held against the agent, so the Task must leave it room.
  const visible = totalBytes(spec.visible);
  if (visible > workspaceBytes(environment.spec) / 2) {
    return `The visible files take ${inMiB(visible)}, over half of the Environment's workspaceSize.`;
  }
  return undefined;
}

function containerProblem(task: Task, environment: Environment): string | undefined {
  const { capabilities, runAsRoot } = environment.spec;
  if (task.spec.image && capabilities.some((capability) => capability !== 'ssh'))
    return "A Task's own image serves only ssh, and its Environment also promises a browser.";
  const services = servicesOf(environment.spec, task.spec);
  for (const [index, { name, port, runAsUser }] of services.entries()) {
    const twin = services.slice(0, index).find((other) => other.name === name || other.port === port);
    if (twin) return `Services "${twin.name}" and "${name}" must differ in both name and port.`;
    if (runAsUser === 0 && !runAsRoot)
      return `Service "${name}" can be root only in an Environment with runAsRoot.`;
  }
  return undefined;
}
