// The options, and the kind of action, that the commands' declarations share.
import { InvalidArgumentError, Option } from 'commander';
import type { Session } from '../session.ts';
import type { Command } from './command.ts';

const MAX_PORT = 65_535;

export function wholeNumber(value: string): number {
  if (!/^\d+$/.test(value)) throw new InvalidArgumentError('Expected a whole number.');
  return Number(value);
}

export function positiveNumber(value: string): number {
  if (!/^[1-9]\d*$/.test(value)) throw new InvalidArgumentError('Expected a whole number above 0.');
  return Number(value);
}

export function port(value: string): number {
  if (wholeNumber(value) > MAX_PORT) throw new InvalidArgumentError(`Expected at most ${MAX_PORT}.`);
  return Number(value);
}

export function output(what: string): Option {
  return new Option('-o, --output <format>', `print ${what} as JSON`).choices(['json']);
}

export function withTaskChoice(command: Command): Command {
  return command
    .argument('[task...]')
    .addOption(new Option('--all', 'every Task in the namespace').conflicts('selector'))
    .option('-l, --selector <selector>', 'Tasks by label, as for kubectl, besides any that are named');
}

function judge(value: string): string {
  if (!/^none$|.\/./.test(value)) throw new InvalidArgumentError('Expected PROVIDER/MODEL.');
  return value;
}

export function withJudgeFlags(command: Command): Command {
  return command
    .option('--judge <provider/model>', "for office Tasks: this judge, instead of the chart's", judge)
    .option('--no-judge', 'for office Tasks: score the deterministic checks alone');
}

function decimal(value: string): number {
  if (!/^\d*\.?\d+$/.test(value)) throw new InvalidArgumentError('Expected a number, such as 0.7.');
  return Number(value);
}

export function agent(): Option {
  return new Option('--agent <agent>', 'reference, none or PROVIDER/MODEL');
}

/** Comes last, since it starts a group in the help. */
export function withModelFlags(command: Command): Command {
  return command
    .optionsGroup('Options for a model:')
    .option('--base-url <url>', "the provider's address, such as http://vllm.models:8000/v1")
    .option('--secret <name>', 'the Secret with its apiKey, instead of agent-PROVIDER')
    .addOption(
      new Option('--browser <protocol>', 'accessibility snapshots, or screenshots and a mouse').choices([
        'cdp',
        'rfb',
      ]),
    )
    .option('--system <text>', 'the system prompt')
    .option('--temperature <number>', "instead of the provider's default", decimal)
    .option('--max-steps <number>', 'replies, after which the work is graded', positiveNumber)
    .option('--max-tokens <number>', 'tokens in and out, after which the work is graded', positiveNumber)
    .option('--extra <json>', "more fields for each request, in the provider's own terms");
}

/** An action that loads a command, and calls it with a session, its arguments and its flags. */
export function lazily<Rest extends unknown[]>(
  load: () => Promise<(session: Session, ...rest: Rest) => Promise<void>>,
): (this: Command) => Promise<void> {
  return async function () {
    const [run, { withSession }] = await Promise.all([load(), import('../session.ts')]);
    const rest = [...this.processedArgs, this.opts()] as Rest;
    await withSession(this.optsWithGlobals(), (session) => run(session, ...rest));
  };
}
