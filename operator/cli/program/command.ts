// Commander's Command, with what makes it read like kubectl.
import { Command as Commander, InvalidArgumentError, type Argument } from 'commander';

/** As kubectl accepts them before a name, alone or with the API group. */
const PREFIXES = {
  task: /^(tasks?|rytask)(\.rollyard\.dev)?\//,
  rollout: /^(rollouts?|ryro)(\.rollyard\.dev)?\//,
  eval: /^(evals?|ryeval)(\.rollyard\.dev)?\//,
  environment: /^(environments?|ryenv)(\.rollyard\.dev)?\//,
};
export type Kind = keyof typeof PREFIXES;

export interface Example {
  purpose: string;
  line: string;
}

/** The kinds of object that a placeholder stands for, as in `<task>`, `[other-eval]` and `<eval|rollout>`. */
export function kindsIn(placeholder: string): Kind[] {
  return placeholder.split(/\W/).filter((word): word is Kind => Object.hasOwn(PREFIXES, word));
}

/** Undefined if the word has no prefix of that kind. */
export function withoutPrefix(kind: Kind, word: string): string | undefined {
  const name = word.replace(PREFIXES[kind], '');
  // A path such as tasks/suite/adder only looks like one.
  return name === word || name.includes('/') ? undefined : name;
}

export class Command extends Commander {
  readonly examples: Example[] = [];

  constructor(name?: string) {
    super(name);
    this.on('afterHelp', ({ write }: { write: (text: string) => void }) => {
      const shown = this.examples.map(({ purpose, line }) => `  # ${purpose}\n  ${line}\n`);
      write(`\nExamples:\n${shown.join('\n')}`);
    });
  }

  example(purpose: string, line: string): this {
    this.examples.push({ purpose, line });
    return this;
  }

  /** With its parents' names, as it is typed. */
  path(): string {
    return this.parent instanceof Command ? `${this.parent.path()} ${this.name()}` : this.name();
  }

  override createCommand(name?: string): Command {
    return new Command(name);
  }

  override createArgument(placeholder: string, description?: string): Argument {
    const argument = super.createArgument(placeholder, description);
    const [kind, otherKind] = kindsIn(placeholder);
    if (!kind) return argument;
    return argument.argParser<unknown>((word, earlier = []) => {
      // Where it may be of either kind, the prefix still has a job.
      const name = otherKind ? word : (withoutPrefix(kind, word) ?? word);
      if (/(^|\/)$/.test(name)) throw new InvalidArgumentError('Expected a name.');
      return argument.variadic ? [...(earlier as string[]), name] : name;
    });
  }

  /** A mistake in the words, in one line like any other. */
  override error(message: string, options?: Parameters<Commander['error']>[1]): never {
    const sentence = message.replace(/^error: /, '').replace(/\n\((.*)\)/, '. $1');
    const stop = /[.?]$/.test(sentence) ? '' : '.';
    return super.error(`rollyard: ${sentence}${stop} See \`${this.path()} --help\`.`, options);
  }
}
