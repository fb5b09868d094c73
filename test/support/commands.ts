import { program } from '../../operator/cli/program.ts';
import type { Command } from '../../operator/cli/program/command.ts';

export function commandsBelow(command: Command): Command[] {
  return [command, ...(command.commands as Command[]).flatMap(commandsBelow)];
}

/** Reads words by the real command table, and runs nothing. */
export function parseOnly(words: string[]) {
  const result: { args?: unknown[]; error?: string; code?: string; help: string } = { help: '' };
  const root = program();
  for (const command of commandsBelow(root)) {
    command.exitOverride().configureOutput({ writeOut: (text) => (result.help += text), writeErr() {} });
    if (command.commands.length === 0) command.action(() => void (result.args = command.processedArgs));
  }
  try {
    root.parse(words, { from: 'user' });
  } catch (error: any) {
    if (error.exitCode !== 0) Object.assign(result, { error: error.message, code: error.code });
  }
  return result;
}
