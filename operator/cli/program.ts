// The commands and their flags. Each command's code loads only when it runs, which keeps --help quick.
import { Command } from 'commander';
import manifest from '../../package.json' with { type: 'json' };
import { addEvalCommands, addEitherCommands } from './program/evals.ts';
import { addHudCommand } from './program/hud.ts';
import { loading, output, positiveNumber } from './program/parts.ts';
import { addRolloutCommands } from './program/rollouts.ts';
import { addTaskCommands } from './program/tasks.ts';

export function program(): Command {
  const root = new Command('rollyard')
    .description('Run agents against Tasks on Kubernetes, and get their rewards.')
    .version(manifest.version)
    .option('-n, --namespace <name>', "the namespace, instead of the context's")
    .option('--context <name>', 'the kubeconfig context, instead of the current one')
    .configureHelp({ showGlobalOptions: true })
    .addHelpText(
      'after',
      `
Examples:
  rollyard run simple-counter --agent reference
  rollyard run simple-counter --files ./my-answer
  name=$(rollyard start simple-counter); rollyard ssh $name; rollyard submit $name
  rollyard eval --all --agent anthropic/claude-haiku-4-5 --attempts 3 --name haiku
  rollyard results haiku -o csv`,
    );

  addRolloutCommands(root.commandsGroup('Rollouts:'));
  addEvalCommands(root.commandsGroup('Evals:'));
  addHudCommand(root);
  addEitherCommands(root.commandsGroup('Either (as NAME, or eval/NAME or rollout/NAME):'));
  addTaskCommands(root.commandsGroup('Tasks:'));
  root
    .commandsGroup('Help:')
    .command('doctor')
    .description(
      'Check the cluster and the installation, with one real Rollout, and say what to do about each failure.',
    )
    .option('--environment <name>', "the Rollout's Environment", 'verilog')
    .option('--timeout <seconds>', 'how long to wait for it', positiveNumber, 180)
    .addOption(output('the findings'))
    .action(loading(async () => (await import('./commands/doctor.ts')).doctor));
  return root.helpCommand(true);
}
