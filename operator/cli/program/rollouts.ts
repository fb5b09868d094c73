import { InvalidArgumentError, Option, type Command } from 'commander';
import { agent, loading, output, wholeNumber, withJudgeFlags, withModelFlags } from './parts.ts';

function keyValue(pair: string, earlier: Record<string, string> = {}): Record<string, string> {
  const [, key, value] = /^([^=]+)=(.*)$/s.exec(pair) ?? [];
  if (key === undefined || value === undefined) throw new InvalidArgumentError('Expected KEY=VALUE.');
  return { ...earlier, [key]: value };
}

function answer(): Option {
  return new Option('--answer <text>', "submit this text, for a Task's check script");
}

function withRolloutFlags(command: Command): Command {
  return withJudgeFlags(command)
    .argument('<task>', 'the name of a Task')
    .option('--name <name>', "the Rollout's name, instead of a generated one")
    .option('--arg <key=value>', "override one of the Task's arguments; may be repeated", keyValue)
    .option('--seed <number>', 'the same seed gives the same episode', wholeNumber)
    .option('--timeout <seconds>', "the agent's clock, instead of the Task's", wholeNumber);
}

export function addRolloutCommands(root: Command): void {
  const run = withRolloutFlags(
    root.command('run').description('Run one rollout to its end. Exits 0 if it is Graded.'),
  )
    .addOption(agent().default('reference'))
    .addOption(new Option('--files <folder>', 'copy a folder over /workspace and submit').conflicts('agent'))
    .addOption(answer().conflicts('agent'))
    .addOption(output('the final Rollout'))
    .action(loading(async () => (await import('../commands/lifecycle.ts')).run));
  withModelFlags(run);

  withRolloutFlags(
    root.command('start').description('Create a Rollout, wait until it is Ready and print its name.'),
  )
    .addOption(output('the Ready Rollout'))
    .action(loading(async () => (await import('../commands/lifecycle.ts')).start));

  root
    .command('submit <name>')
    .description('Grade a Rollout and wait for its reward. Exits 0 if it is Graded.')
    .addOption(answer())
    .addOption(output('the final Rollout'))
    .action(loading(async () => (await import('../commands/lifecycle.ts')).submit));

  root
    .command('ssh <name> [command...]')
    .usage('[options] <name> [-- command...]')
    .description("Open a shell, or run one command, in a Rollout's /workspace.")
    .showHelpAfterError('Put -- before a command that has flags of its own.')
    .option('-t, --tty', 'give the command a terminal')
    .action(loading(async () => (await import('../commands/ssh.ts')).ssh));

  root
    .command('connect <name>')
    .description('Hold loopback ports open for stock ssh, CDP and VNC clients, until the Rollout ends.')
    .option('--ssh-port <port>', 'the port for ssh, instead of any free one', wholeNumber)
    .option('--cdp-port <port>', 'the same for CDP', wholeNumber)
    .option('--rfb-port <port>', 'the same for VNC', wholeNumber)
    .addOption(output('the addresses'))
    .action(loading(async () => (await import('../commands/connect.ts')).connect));

  root
    .command('watch <name>')
    .description(
      "Show a Rollout's desktop in your browser: live while it is Ready, and as a replay afterwards.",
    )
    .option('--control', 'use the keyboard and mouse too')
    .option('--port <port>', 'the port, instead of any free one', wholeNumber)
    .option('--no-open', 'only print the address')
    .addOption(output('the address'))
    .action(loading(async () => (await import('../commands/watch.ts')).watch));

  root
    .command('mcp <name>')
    .description("Offer a Rollout's prompt and tools to an MCP client, over standard input and output.")
    .action(loading(async () => (await import('../commands/mcp.ts')).mcp));

  root
    .command('ui')
    .description(
      'Open the dashboard, signed in. Its address also serves the HTTP API, until you press Ctrl-C.',
    )
    .option('--port <port>', 'the port, instead of any free one', wholeNumber)
    .option('--no-open', 'only print the address')
    .addOption(output('the addresses and the token'))
    .action(loading(async () => (await import('../commands/ui.ts')).ui));

  root
    .command('logs <name>')
    .description("Print the grader's log of a finished Rollout.")
    .action(loading(async () => (await import('../commands/logs.ts')).logs));
}
