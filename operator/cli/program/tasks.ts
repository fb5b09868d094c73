import type { Command } from './command.ts';
import { lazily, output, positiveNumber, withJudgeFlags, withTaskChoice } from './options.ts';

export function addTaskCommands(root: Command): void {
  root
    .command('init <kind> <folder>')
    .description(
      'Write a small working task folder. Its kind is a grader: script, verilog, office or browser. It needs no cluster.',
    )
    .example('A task that your own code grades', 'rollyard init script my-tasks/my-task')
    .action(async (kind: string, folder: string) => (await import('../commands/init.ts')).init(kind, folder));

  root
    .command('sync <folder>')
    .description('Apply a task folder, or all those below a folder, and show what changed.')
    .option('--dry-run', 'show what would change, and change nothing')
    .option('--prune', 'delete the Tasks that were synced from here and whose folders are gone')
    .option('-l, --selector <selector>', 'with --prune: delete by label instead, wherever they came from')
    .example('Apply every task below a folder', 'rollyard sync my-tasks')
    .example('See what would be applied and deleted', 'rollyard sync my-tasks --prune --dry-run')
    .action(lazily(async () => (await import('../commands/sync.ts')).sync));

  const datasets = root
    .command('import')
    .description('Bring in a public dataset.')
    .helpCommand(false)
    .example('See what one needs', 'rollyard import verilog-eval --help');
  datasets
    .command('gdpval <folder>')
    .description(
      'Give the built-in GDPval Tasks their authentic inputs. It finds them by name, anywhere below the folder.',
    )
    .example('After downloading the files', 'rollyard import gdpval ./downloads')
    .action(lazily(async () => (await import('../commands/gdpval.ts')).importGdpval));
  datasets
    .command('verilog-eval <folder>')
    .description(
      'Write a task folder for each problem of VerilogEval v2. It reads a checkout, and needs no cluster.',
    )
    .requiredOption('--out <folder>', 'where the task folders go, in place of those of an earlier import')
    .example('Then apply them with sync', 'rollyard import verilog-eval ./verilog-eval --out imported')
    .action(async (folder: string, flags: { out: string }) =>
      (await import('../commands/verilog-eval.ts')).importVerilogEval(folder, flags),
    );

  withJudgeFlags(withTaskChoice(root.command('validate')))
    .description(
      'Check that Tasks grade as they should. Each reference must score 1, doing nothing 0, and each known-wrong answer no more than it may. It checks every Task unless you choose some, and exits 1 if one fails. Ctrl-C cancels its Rollouts.',
    )
    .option(
      '--runs <number>',
      'of each answer, instead of 2 of the reference and 1 of the others',
      positiveNumber,
    )
    .option('--concurrency <number>', 'the most Rollouts at a time', positiveNumber, 8)
    .option('--no-wrong', 'leave out the known-wrong answers')
    .addOption(output('the findings'))
    .example('Check one Task', 'rollyard validate my-task')
    .example('Look for a rare flake', 'rollyard validate my-task --runs 10')
    .example('Check every Task, on a cluster with no judge', 'rollyard validate --all --no-judge')
    .action(lazily(async () => (await import('../commands/validate.ts')).validate));
}
