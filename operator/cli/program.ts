// The commands and their flags. Each command's code loads only when it runs, which keeps --help quick.
import manifest from '../../package.json' with { type: 'json' };
import { Command } from './program/command.ts';
import { addEvalCommands, addEvalOrRolloutCommands } from './program/evals.ts';
import { addHelpCommands } from './program/help.ts';
import { addHudCommand } from './program/hud.ts';
import { addRolloutCommands } from './program/rollouts.ts';
import { addTaskCommands } from './program/tasks.ts';

export function program(): Command {
  const root = new Command('rollyard')
    .description('Run agents against Tasks on Kubernetes, and get their rewards.')
    .option('-n, --namespace <namespace>', "instead of the context's")
    .option('--context <context>', "instead of the kubeconfig's current one")
    .option('--kubeconfig <file>', 'instead of $KUBECONFIG or ~/.kube/config')
    .version(manifest.version, '--version', "print the CLI's version")
    .helpOption('-h, --help', 'show help and examples')
    .configureHelp({
      showGlobalOptions: true,
      subcommandTerm: (command) => command.name(),
      subcommandDescription: (command) => command.description().replace(/\.( .*)?$/, ''),
    })
    .example('List the Tasks, Rollouts, Evals and Environments', 'kubectl get rollyard')
    .example("Run a Task's reference solution", 'rollyard run simple-counter')
    .example('Score a model', 'rollyard eval --all --agent anthropic/claude-haiku-4-5 --no-judge')
    .example('Start a Task of your own', 'rollyard init script my-tasks/my-task');

  addRolloutCommands(root.commandsGroup('Rollouts:'));
  addEvalCommands(root.commandsGroup('Evals:'));
  addHudCommand(root);
  addEvalOrRolloutCommands(root.commandsGroup('Rollouts and Evals:'));
  addTaskCommands(root.commandsGroup('Tasks:'));
  addHelpCommands(root.commandsGroup('Help:'));
  return root.helpCommand('help [command]', "Show a command's flags and examples.");
}
