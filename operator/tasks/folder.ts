import { basename, join, resolve } from 'node:path';
import { objectName } from '../api/fields.ts';
import { MAX_PROMPT_LENGTH, MAX_TASK_FILES } from '../api/limits.ts';
import { mistakesIn, type YamlFile } from '../api/yaml.ts';
import { requireFolder, type LocalFile } from './files.ts';
import {
  findFolders,
  GROUPS,
  isTaskFolder,
  readParts,
  readSettingsFile,
  SETTINGS_FILE,
  type Group,
} from './layout.ts';
import { Mistakes } from './mistakes.ts';
import { settingsSchema, type TaskSettings } from './settings.ts';
import { mistakesInWrongAnswers, wrongAnswersOf, type LocalWrongAnswer } from './wrong.ts';

interface Contents {
  settings: Omit<TaskSettings, 'version' | 'extends' | 'promptSuffix' | 'wrong' | 'verbatim'>;
  files: Record<Group, LocalFile[]>;
  wrong: LocalWrongAnswer[];
  /** Points into this folder's `task.yaml`, or the one that the field is inherited from. */
  explain: YamlFile['explain'];
  /** Keys that have a mistake, and so are not in `settings`. */
  faulty: PropertyKey[];
}

export interface TaskFolder extends Contents {
  name: string;
  path: string;
}

/** The task folder at this path, or all of those below it. Rejects with every mistake in any of them. */
export function readTaskFolders(root: string, vet?: (folder: TaskFolder) => void): TaskFolder[] {
  requireFolder(root);
  const mistakes = new Mistakes();
  const folders = new Map<string, TaskFolder>();
  for (const path of findFolders(root, mistakes)) {
    const name = mistakes.attempt(() => taskNameOf(path));
    const contents = mistakes.attempt(() => readContents(path, [], mistakes));
    if (!contents) continue;
    const folder = { name: name ?? path, path, ...contents };
    const twin = folders.get(folder.name);
    if (twin) mistakes.add(`${twin.path} and ${path} would both be Task "${name}".`);
    folders.set(folder.name, folder);
    checkWhole(folder, mistakes);
    if (vet) mistakes.attempt(() => vet(folder));
  }
  mistakes.throwIfAny();
  if (folders.size === 0) throw new Error(`There is no ${SETTINGS_FILE} in or below ${root}.`);
  return [...folders.values()];
}

export function taskNameOf(path: string): string {
  const name = basename(resolve(path));
  if (objectName.safeParse(name).success) return name;
  throw new Error(
    `${path}: a Task is named after its folder, in up to 63 lower-case letters, digits, "-" and ".".`,
  );
}

/** What can be judged only once a folder has all that it inherits. */
function checkWhole({ path, settings, files, explain, faulty }: TaskFolder, mistakes: Mistakes): void {
  for (const field of ['environment', 'prompt', 'grader'] as const) {
    if (!settings[field] && !faulty.includes(field))
      mistakes.add(explain({ path: [], message: `${field} is missing.` }));
  }
  if ((settings.prompt?.length ?? 0) > MAX_PROMPT_LENGTH)
    mistakes.add(
      explain({ path: ['promptSuffix'], message: `The prompt is over ${MAX_PROMPT_LENGTH} characters.` }),
    );
  for (const group of GROUPS) {
    const { length } = files[group];
    if (length > MAX_TASK_FILES)
      mistakes.add(`${join(path, group)} has ${length} files, and the limit is ${MAX_TASK_FILES}.`);
  }
}

/** Goes on without the keys that have a mistake, to find those in the rest. */
function soundPartOf(
  { value, explain }: YamlFile,
  mistakes: Mistakes,
): { sound: TaskSettings; faulty: PropertyKey[] } {
  const found = mistakesIn(settingsSchema.safeParse(value).error);
  // A later format's other keys would all seem to be mistakes.
  const unknownFormat = found.find(({ path }) => path[0] === 'version');
  if (unknownFormat) throw new Error(explain(unknownFormat));
  const faulty = found.flatMap(({ path }) => path.slice(0, 1));
  const lines = found.map(explain);
  // Without these, everything else would seem to be missing.
  if (faulty.length < found.length || faulty.includes('extends')) throw new Error(lines.join('\n'));
  for (const line of lines) mistakes.add(line);
  const entries = Object.entries(value as object).filter(([key]) => !faulty.includes(key));
  return { sound: settingsSchema.parse(Object.fromEntries(entries)), faulty };
}

function readContents(path: string, descendants: string[], mistakes: Mistakes): Contents {
  const yaml = readSettingsFile(path);
  const { sound, faulty } = soundPartOf(yaml, mistakes);
  const { version: _, extends: parent, promptSuffix, wrong: listed, verbatim = [], ...own } = sound;

  let base: Contents | undefined;
  if (parent !== undefined) {
    const parentPath = join(path, parent.replaceAll('\\', '/'));
    const lineage = [...descendants, resolve(path)];
    const refusal = (message: string): Error => new Error(yaml.explain({ path: ['extends'], message }));
    if (lineage.includes(resolve(parentPath))) throw refusal('This leads in a circle.');
    if (!isTaskFolder(parentPath)) throw refusal(`"${parent}" is no task folder, or is a link to one.`);
    base = readContents(parentPath, lineage, mistakes);
  }

  const settings = { ...base?.settings, ...own };
  if (settings.prompt && promptSuffix)
    settings.prompt = `${settings.prompt.trimEnd()}\n\n${promptSuffix.trimStart()}`;

  const parts = readParts(path, verbatim, mistakes);
  const merged = (group: Group): LocalFile[] => [
    ...new Map([...(base?.files[group] ?? []), ...parts[group]].map((file) => [file.path, file])).values(),
  ];
  // They are not inherited: what is wrong for a Task may be right for its variant.
  const wrong = wrongAnswersOf(listed, parts.wrong);
  for (const mistake of mistakesInWrongAnswers(wrong)) mistakes.add(yaml.explain(mistake));

  return {
    settings,
    files: { visible: merged('visible'), hidden: merged('hidden'), solution: merged('solution') },
    wrong,
    explain(mistake) {
      const [key] = mistake.path;
      return (base && key !== undefined && !(key in sound) ? base : yaml).explain(mistake);
    },
    faulty: [...(base?.faulty ?? []), ...faulty],
  };
}
