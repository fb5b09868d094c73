import { program } from '../../../operator/cli/program.ts';
import type { Command } from '../../../operator/cli/program/command.ts';
import { code, page, table } from './markdown.ts';

const CONVENTIONS = `\`rollyard\` is also \`kubectl rollyard\`. It needs a kubeconfig, and no port-forward.

- Data goes to standard output, and progress and errors to standard error. Nothing is coloured.
- A name may have its kind before it, as \`kubectl get -o name\` prints it.
- An error has no stack trace, unless \`ROLLYARD_DEBUG\` is set.`;

const EXIT_CODES = [
  ['0', 'It worked. A reward of 0 is not a failure'],
  ['1', 'A mistake, a fault, or a check that did not pass'],
  ['130, 143', 'Ctrl-C, or SIGTERM'],
  ['141', 'The reader closed the pipe, as `head` does'],
];

function flagsOf(command: Command): string {
  const help = command.createHelp();
  const rows = command.options.map((option) => [code(option.flags), help.optionDescription(option)]);
  return table(['Flag', 'Meaning'], rows);
}

/** The commands that do something, at any depth. */
function leavesOf(parent: Command): Command[] {
  const visible = parent.createHelp().visibleCommands(parent) as Command[];
  return visible
    .filter((command) => parent.commands.includes(command))
    .flatMap((command) => (command.commands.length > 0 ? leavesOf(command) : command));
}

function sectionOn(command: Command): string[] {
  const examples = command.examples.map(({ purpose, line }) => `# ${purpose}\n${line}`).join('\n\n');
  return [
    `## ${command.path()}`,
    code(`${command.path()} ${command.usage()}`),
    command.description(),
    flagsOf(command),
    `\`\`\`sh\n${examples}\n\`\`\``,
  ];
}

export function cliReference(): string {
  const root = program();
  return page('CLI reference', 'operator/cli/program', [
    CONVENTIONS,
    table(['Exit code', 'Meaning'], EXIT_CODES),
    'Every command takes these:',
    flagsOf(root),
    ...leavesOf(root).flatMap(sectionOn),
  ]);
}
