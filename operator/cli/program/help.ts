import { Argument } from 'commander';
import type { Command } from './command.ts';
import { lazily, output, positiveNumber } from './options.ts';

export function addHelpCommands(root: Command): void {
  root
    .command('doctor')
    .description(
      'Check the cluster and the installation. It runs one real Rollout, says what to do about each failure, and exits 1 if there is one.',
    )
    .option('--environment <environment>', "the Rollout's Environment", 'verilog')
    .option('--timeout <seconds>', 'how long to wait for it', positiveNumber, 180)
    .addOption(output('the findings'))
    .example('Check a namespace', 'rollyard doctor -n evals')
    .action(lazily(async () => (await import('../commands/doctor.ts')).doctor));

  root
    .command('version')
    .description('Print the versions of the CLI and the cluster. It exits 0 even if that cannot be reached.')
    .option('--client', 'do not ask the cluster')
    .addOption(output('the versions'))
    .example('See whether the two match', 'rollyard version')
    .action(async function () {
      await (await import('../commands/version.ts')).version(this.optsWithGlobals());
    });

  root
    .command('completion')
    .description(
      "Print a script for shell completion. It completes commands, flags and the names in your cluster. Bash needs the bash-completion package, as for kubectl's.",
    )
    .addArgument(new Argument('<shell>', 'your shell').choices(['bash', 'zsh', 'fish']))
    .example('In ~/.bashrc', 'source <(rollyard completion bash)')
    .example('In ~/.zshrc, after compinit', 'source <(rollyard completion zsh)')
    .example('In ~/.config/fish/config.fish', 'rollyard completion fish | source')
    .action(async (shell: string) => (await import('@bomb.sh/tab')).script(shell, 'rollyard', 'rollyard'));

  // What those scripts call.
  root
    .command('complete [words...]', { hidden: true })
    .action(async (words: string[]) => (await import('../commands/complete.ts')).complete(root, words));
}
