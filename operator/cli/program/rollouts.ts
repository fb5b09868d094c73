import { InvalidArgumentError, Option } from 'commander';
import type { Command } from './command.ts';
import {
  agent,
  lazily,
  output,
  port,
  positiveNumber,
  wholeNumber,
  withJudgeFlags,
  withModelFlags,
} from './options.ts';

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
    .argument('<task>')
    .option('--name <name>', "the Rollout's name, instead of a generated one")
    .option('--arg <key=value>', "override one of the Task's arguments; may be repeated", keyValue)
    .option('--seed <number>', 'the same seed gives the same episode', wholeNumber)
    .option('--timeout <seconds>', "the agent's clock, instead of the Task's", positiveNumber);
}

export function addRolloutCommands(root: Command): void {
  const run = withRolloutFlags(
    root
      .command('run')
      .description(
        'Run one rollout to its end. It exits 0 for any reward, and 1 if there is none. Ctrl-C cancels it.',
      ),
  )
    .addOption(agent().default('reference'))
    .addOption(new Option('--files <folder>', 'copy a folder over /workspace and submit').conflicts('agent'))
    .addOption(answer().conflicts('agent'))
    .addOption(output('the final Rollout'))
    .example('Run the reference solution', 'rollyard run simple-counter')
    .example('Grade your own files', 'rollyard run simple-counter --files ./my-answer')
    .example(
      'Let a model try another goal',
      'rollyard run 2048-reach-256 --arg target=64 --agent anthropic/claude-haiku-4-5',
    )
    .action(lazily(async () => (await import('../commands/rollout.ts')).run));
  withModelFlags(run);

  withRolloutFlags(
    root.command('start').description('Create a Rollout, wait until it is Ready and print its name.'),
  )
    .addOption(output('the Ready Rollout'))
    .example('Keep the name, for ssh and submit', 'name=$(rollyard start simple-counter)')
    .example('Choose the name, and take an hour', 'rollyard start simple-counter --name mine --timeout 3600')
    .action(lazily(async () => (await import('../commands/rollout.ts')).start));

  root
    .command('submit <rollout>')
    .description(
      'Grade a Rollout and wait for its reward. It exits 0 for any reward, and 1 if there is none.',
    )
    .addOption(answer())
    .addOption(output('the final Rollout'))
    .example('Grade the workspace', 'rollyard submit mine')
    .example('Hand in a text too, and print the Rollout', 'rollyard submit $name --answer 42 -o json')
    .action(lazily(async () => (await import('../commands/rollout.ts')).submit));

  root
    .command('ssh <rollout> [command...]')
    .usage('[options] <rollout> [-- command...]')
    .description("Open a shell, or run one command, in a Rollout's /workspace. It exits as the command does.")
    .showHelpAfterError('Put -- before a command that has flags of its own.')
    .option('-t, --tty', 'give the command a terminal')
    .example('Open a shell', 'rollyard ssh mine')
    .example('Run one command', 'rollyard ssh mine -- ls -l sources')
    .example('Write a file', "rollyard ssh mine -- 'cat > sources/dff.sv' < dff.sv")
    .action(lazily(async () => (await import('../commands/ssh.ts')).ssh));

  root
    .command('connect <rollout>')
    .description(
      'Open loopback ports for stock ssh, CDP and VNC clients. Any user of your machine can use them, until the Rollout ends.',
    )
    .option('--ssh-port <port>', 'the port for ssh, instead of any free one', port)
    .option('--cdp-port <port>', 'the same for CDP', port)
    .option('--rfb-port <port>', 'the same for VNC', port)
    .addOption(output('the addresses'))
    .example('Print an address for each endpoint', 'rollyard connect mine')
    .example("Give Playwright's connectOverCDP a fixed port", 'rollyard connect mine --cdp-port 9222')
    .action(lazily(async () => (await import('../commands/connect.ts')).connect));

  root
    .command('watch <rollout>')
    .description(
      "Show a Rollout's desktop in your browser. It is live while the Rollout is Ready, and a replay afterwards.",
    )
    .option('--control', 'use the keyboard and mouse too')
    .option('--port <port>', 'the port, instead of any free one', port)
    .option('--no-open', 'only print the address')
    .addOption(output('the address'))
    .example('Watch an agent, or its replay', 'rollyard watch mine')
    .example('Do the task by hand', 'rollyard watch mine --control')
    .action(lazily(async () => (await import('../commands/watch.ts')).watch));

  root
    .command('mcp <rollout>')
    .description(
      "Offer a Rollout's prompt and tools to an MCP client. It speaks on standard input and output.",
    )
    .example('Make Claude Code the agent', 'claude mcp add rollyard -- rollyard mcp mine')
    .action(lazily(async () => (await import('../commands/mcp.ts')).mcp));

  root
    .command('ui')
    .description(
      'Open the dashboard, signed in. Its address also serves the HTTP API, until you press Ctrl-C.',
    )
    .option('--port <port>', 'the port, instead of any free one', port)
    .option('--no-open', 'only print the address')
    .addOption(output('the addresses and the token'))
    .example('Open it in your browser', 'rollyard ui')
    .example('Get an address and a token for a trainer', 'rollyard ui --no-open -o json')
    .action(lazily(async () => (await import('../commands/ui.ts')).ui));

  root
    .command('logs <rollout>')
    .description("Print the grader's log of a finished Rollout. The log outlives the pod.")
    .example('See why it scored as it did', 'rollyard logs mine')
    .action(lazily(async () => (await import('../commands/logs.ts')).logs));
}
