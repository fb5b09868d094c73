import { Option } from 'commander';
import type { Command } from './command.ts';
import {
  agent,
  lazily,
  output,
  positiveNumber,
  wholeNumber,
  withJudgeFlags,
  withModelFlags,
  withTaskChoice,
} from './options.ts';

export function addEvalCommands(root: Command): void {
  const evaluate = withTaskChoice(root.command('eval'))
    .description(
      'Run an agent on many Tasks, and sum up its rewards. It exits 0 if the Eval is Completed with a graded attempt. Ctrl-C leaves it running.',
    )
    .addOption(agent().makeOptionMandatory())
    .option('--attempts <number>', 'for each Task', positiveNumber)
    .option('--concurrency <number>', 'the most Rollouts at a time', positiveNumber)
    .option('--name <name>', "the Eval's name, instead of a generated one")
    .option('--seed <number>', 'Evals with the same seed meet the same episodes', wholeNumber)
    .option('--retries <number>', 'for each attempt that ends in a fault', wholeNumber)
    .option('--timeout <seconds>', "the agent's clock, instead of each Task's", positiveNumber)
    .option('--detach', "print the Eval's name, and leave it running")
    .addOption(output('the final Eval'))
    .example('Try it with no model', 'rollyard eval simple-counter simple-dff --agent reference')
    .example(
      'Score a model on every Task',
      'rollyard eval --all --agent anthropic/claude-haiku-4-5 --attempts 3 --no-judge --name haiku',
    )
    .example(
      'Start a suite on your own model server, and leave',
      'rollyard eval -l rollyard.dev/suite=verilog-eval --agent vllm/Qwen/Qwen3-8B --base-url http://vllm.models:8000/v1 --detach',
    )
    .action(lazily(async () => (await import('../commands/eval.ts')).evaluate));
  withModelFlags(withJudgeFlags(evaluate));

  root
    .command('attach <eval>')
    .description('Follow an Eval to its end, and sum it up. It exits as `eval` does.')
    .addOption(output('the final Eval'))
    .example('Come back to an Eval', 'rollyard attach haiku')
    .action(lazily(async () => (await import('../commands/eval.ts')).attach));

  root
    .command('suspend <eval>')
    .description('Start no more of the attempts of an Eval. Those under way finish.')
    .addOption(output('the Eval'))
    .example('Make room on the cluster', 'rollyard suspend haiku')
    .action(lazily(async () => (await import('../commands/eval.ts')).suspend));

  root
    .command('resume <eval>')
    .description('Let a suspended Eval go on.')
    .addOption(output('the Eval'))
    .example('Go on where it stopped', 'rollyard resume haiku')
    .action(lazily(async () => (await import('../commands/eval.ts')).resume));

  root
    .command('results <eval> [other-eval]')
    .description('Print a row for each attempt of an Eval, or compare two. The rows outlive their Rollouts.')
    .addOption(
      new Option('-o, --output <format>', 'the format')
        .choices(['table', 'json', 'jsonl', 'csv'])
        .default('table'),
    )
    .example('Save the rows', 'rollyard results haiku -o csv > haiku.csv')
    .example('Compare two Evals, Task by Task', 'rollyard results haiku sonnet')
    .action(lazily(async () => (await import('../commands/results.ts')).results));
}

export function addEvalOrRolloutCommands(root: Command): void {
  root
    .command('cancel <eval|rollout>')
    .description('End a Rollout without a reward, or an Eval with its results so far.')
    .addOption(output('the final Rollout or Eval'))
    .example('End a Rollout', 'rollyard cancel mine')
    .example('Say which, where an Eval and a Rollout share a name', 'rollyard cancel eval/haiku')
    .action(lazily(async () => (await import('../commands/eval-or-rollout.ts')).cancel));

  withJudgeFlags(root.command('regrade <eval|rollout>'))
    .description(
      'Grade stored submissions again, by the Tasks as they are now. The result is a new Rollout or Eval.',
    )
    .option('--name <name>', "the new one's name, instead of a generated one")
    .option('--concurrency <number>', "for an Eval: instead of the earlier one's", positiveNumber)
    .option('--detach', 'for an Eval: print its name, and leave it running')
    .addOption(output('the new Rollout or Eval'))
    .example('After a fix to a grader', 'rollyard regrade haiku --name haiku-fixed')
    .example('Ask another judge', 'rollyard regrade mine --judge openai/gpt-5-mini')
    .action(lazily(async () => (await import('../commands/eval-or-rollout.ts')).regrade));

  root
    .command('export <eval|rollout> <folder>')
    .description('Write traces, submissions and grades to a new or empty folder.')
    .example('Keep an Eval outside the cluster', 'rollyard export haiku ./haiku')
    .action(lazily(async () => (await import('../commands/export.ts')).exportTo));
}
