// What may come next on a command line, by the command table alone.
import type { Argument, Command, Option } from 'commander';

export interface Candidate {
  value: string;
  description?: string;
}

export interface Expectation {
  candidates: Candidate[];
  /** Where a value is due that the table does not list, its name in the help, such as `task`. */
  placeholder?: string;
  /** The flags that have a value so far, such as `namespace`. */
  flags: Record<string, string>;
}

/** The last word is the one being typed. */
export function expectedAfter(root: Command, words: readonly string[]): Expectation {
  const typed = words.flatMap((word) => /^(--[^=]+)=(.*)$/s.exec(word)?.slice(1) ?? word);
  const current = typed.pop() ?? '';
  const flags: Record<string, string> = {};
  let command = root;
  let operands = 0;
  let awaited: Option | undefined;

  for (const word of typed) {
    const subcommand = command.commands.find((each) => each.name() === word);
    if (awaited) {
      flags[awaited.attributeName()] = word;
      awaited = undefined;
    } else if (word === '--') return { candidates: [], flags };
    else if (word.startsWith('-'))
      awaited = optionsOf(command).find(
        ({ short, long, required }) => required && [short, long].includes(word),
      );
    else if (subcommand) command = subcommand;
    else operands++;
  }

  const next = awaited ? valuesOf(awaited, awaited.flags) : wordsOf(command, operands, current);
  return { ...next, flags };
}

function wordsOf(command: Command, operands: number, current: string): Omit<Expectation, 'flags'> {
  if (current.startsWith('-'))
    return {
      candidates: optionsOf(command).map(({ long = '', description }) => ({ value: long, description })),
    };
  const last = command.registeredArguments.at(-1);
  const argument = command.registeredArguments[operands] ?? (last?.variadic ? last : undefined);
  if (argument) return valuesOf(argument, `<${argument.name()}>`);
  const help = command.createHelp();
  const describe = (each: Command): Candidate => ({
    value: each.name(),
    description: help.subcommandDescription(each),
  });
  return { candidates: help.visibleCommands(command).map(describe) };
}

function valuesOf({ argChoices }: Argument | Option, usage: string): Omit<Expectation, 'flags'> {
  if (argChoices) return { candidates: argChoices.map((value) => ({ value })) };
  return { candidates: [], placeholder: /<(.*)>/.exec(usage)?.[1] };
}

function optionsOf(command: Command): Option[] {
  const help = command.createHelp();
  return [...help.visibleOptions(command), ...help.visibleGlobalOptions(command)];
}
