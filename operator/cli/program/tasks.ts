import type { Command } from 'commander';
import { loading, output, positiveNumber, withJudgeFlags } from './parts.ts';

export function addTaskCommands(root: Command): void {
  root
    .command('init <kind> <folder>')
    .description('Write a small working task folder for a grader: script, verilog, office or browser.')
    .action(async (kind: string, folder: string) => (await import('../commands/init.ts')).init(kind, folder));

  root
    .command('sync <folder>')
    .description('Apply a task folder, or all those below a folder, and show what changed.')
    .option('--dry-run', 'show what would change, and change nothing')
    .option('--prune', 'delete the Tasks that were synced from here and whose folders are gone')
    .option('-l, --selector <selector>', 'with --prune: delete by label instead, wherever they came from')
    .action(loading(async () => (await import('../commands/sync.ts')).sync));

  const datasets = root.command('import').description('Bring in a public dataset.');
  datasets
    .command('gdpval <folder>')
    .description(
      "Replace the built-in GDPval Tasks' generated inputs with the authentic files below a folder.",
    )
    .action(loading(async () => (await import('../commands/gdpval.ts')).importGdpval));
  datasets
    .command('verilog-eval <folder>')
    .description('Write a task folder for each problem in a checkout of VerilogEval v2. It needs no cluster.')
    .requiredOption('--out <folder>', 'where the task folders go, in place of those of an earlier import')
    .action(async (folder: string, flags: { out: string }) =>
      (await import('../commands/verilog-eval.ts')).importVerilogEval(folder, flags),
    );

  withJudgeFlags(root.command('validate [task...]'))
    .description(
      "Check that each Task's reference scores 1, doing nothing 0, and each known-wrong answer no more than it may. Without names, all Tasks.",
    )
    .option('-l, --selector <selector>', 'Tasks by label, as for kubectl')
    .option(
      '--runs <number>',
      'of each answer, instead of 2 of the reference and 1 of the others',
      positiveNumber,
    )
    .option('--concurrency <number>', 'the most Rollouts at a time', positiveNumber, 8)
    .option('--no-wrong', 'leave out the known-wrong answers')
    .addOption(output('the findings'))
    .action(loading(async () => (await import('../commands/validate.ts')).validate));
}
