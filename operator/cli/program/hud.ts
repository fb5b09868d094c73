import { InvalidArgumentError } from 'commander';
import type { Command } from './command.ts';
import { lazily, port, positiveNumber, withJudgeFlags } from './options.ts';

const MAX_PARK_SECONDS = 24 * 3600;

function parkSeconds(value: string): number {
  const seconds = positiveNumber(value);
  if (seconds > MAX_PARK_SECONDS) throw new InvalidArgumentError(`Expected at most ${MAX_PARK_SECONDS}.`);
  return seconds;
}

export function addHudCommand(root: Command): void {
  withJudgeFlags(root.command('hud <environment>'))
    .description("Serve an Environment's Tasks to `hud eval`. It listens on loopback until you press Ctrl-C.")
    .option('--port <port>', 'the port, or 0 for any free one', port, 8765)
    .option('--park <seconds>', 'how long a task waits for a client that has left', parkSeconds, 600)
    .option('--print-tasks', 'only print the JSON task file for `hud eval`')
    .example('Write the task file', 'rollyard hud verilog --print-tasks > tasks.json')
    .example('Serve those Tasks at tcp://127.0.0.1:8765', 'rollyard hud verilog')
    .action(lazily(async () => (await import('../commands/hud.ts')).hud));
}
