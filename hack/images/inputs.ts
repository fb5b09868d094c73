import { Copy, DockerfileParser, From, type Instruction } from 'dockerfile-ast';

/** What the result of a build depends on. */
export interface Inputs {
  instructions: string[];
  /** Patterns, relative to the build context. */
  files: string[];
  baseImages: string[];
}

interface Stage {
  name: string | undefined;
  instructions: Instruction[];
}

/** Follows one target through the stages it uses, so that a change to another stage leaves it alone. */
export function inputsOf(dockerfile: string, target?: string): Inputs {
  const { preamble, stages } = split(dockerfile);
  const last = target === undefined ? stages.at(-1) : stages.find(({ name }) => name === target);
  if (!last) throw new Error(`The Dockerfile has no stage "${target}".`);

  const used = new Set([last]);
  const baseImages = new Set<string>();
  for (const stage of used) {
    const earlier = stages.slice(0, stages.indexOf(stage));
    for (const origin of stage.instructions.flatMap(originsOf)) {
      const source = earlier.find(({ name }, index) => origin === name || origin === String(index));
      if (source) used.add(source);
      else if (origin !== 'scratch') baseImages.add(origin);
    }
  }

  const instructions = [...preamble, ...[...used].flatMap((stage) => stage.instructions)];
  return {
    instructions: instructions.map((instruction) => instruction.getTextContent()),
    files: instructions.flatMap(filesOf),
    baseImages: [...baseImages],
  };
}

function split(dockerfile: string): { preamble: Instruction[]; stages: Stage[] } {
  const preamble: Instruction[] = [];
  const stages: Stage[] = [];
  for (const instruction of DockerfileParser.parse(dockerfile).getInstructions()) {
    if (instruction instanceof From)
      stages.push({ name: instruction.getBuildStage() ?? undefined, instructions: [] });
    (stages.at(-1)?.instructions ?? preamble).push(instruction);
  }
  return { preamble, stages };
}

/** The stages or images that an instruction reads from. */
function originsOf(instruction: Instruction): string[] {
  if (instruction instanceof From) return [instruction.getImage() ?? ''];
  if (instruction instanceof Copy) return [instruction.getFromFlag()?.getValue() ?? []].flat();
  return [];
}

/** What an instruction copies from the build context. */
function filesOf(instruction: Instruction): string[] {
  if (!['COPY', 'ADD'].includes(instruction.getKeyword()) || originsOf(instruction).length > 0) return [];
  const text = instruction.getArgumentsContent() ?? '';
  const paths = text.startsWith('[')
    ? (JSON.parse(text) as string[])
    : instruction.getArguments().map((path) => path.getValue());
  return paths.slice(0, -1);
}
