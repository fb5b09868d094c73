import { Fault, subscoreLines, type Verdict } from '../../operator/api/result.ts';
import { scriptOptionsSchema, type ScriptOptions } from '../../operator/api/script.ts';
import { LOOPBACK_PORTS, MOUNTS } from '../../operator/api/sidecar.ts';
import { ANSWER_FILE, type Files } from '../../operator/api/submission.ts';
import type { Episode, Grader, Grading, GradingTools, SetupTools } from '../grader.ts';
import { parseOptions } from '../options.ts';
import type { Rooms, ScriptRun } from '../sandbox/rooms.ts';
import { openPage } from '../tab.ts';
import { isWithin, requireRoom, rootsOf, runnable } from './submission.ts';
import { verdictOf } from './verdict.ts';

/** How much of a failed `prepare`'s output goes into the message. */
const LAST_WORDS = 800;
const PAGE_MS = 60_000;
/** env-images/browser/serve.sh reopens this page if the agent closes the browser. */
const PAGE_FILE = '.page';

/** Runs a Task's own command, in any language, and takes its word for the reward. */
export const scriptGrader: Grader = {
  needs: ['script'],
  optionsSchema: scriptOptionsSchema,
  setup,
};

async function setup(episode: Episode, tools: SetupTools): Promise<Grading> {
  const options = parseOptions(scriptOptionsSchema, episode.options);
  const { command, files, prepare, page } = options;
  const { rooms, streams, has } = tools;
  if (!rooms) throw new Fault('InvalidTask', 'The pod cannot run scripts.');
  if (page && !has.includes('cdp'))
    throw new Fault('InvalidTask', 'grader.options.page needs an Environment with a browser.');

  const isTaken = (path: string): boolean => isWithin(path, files);
  requireRoom(streams.visible.filter(({ path }) => isTaken(path)));
  await rooms.write(`${MOUNTS.check}/hidden`, [{ path: '.', isFolder: true }, ...streams.hidden]);
  await rooms.write(
    MOUNTS.submission,
    streams.visible.filter(({ path }) => !isTaken(path)),
  );

  const runOn = runnerIn(rooms, options, episode);
  if (prepare) requireSuccess(await runOn(await tools.visible(isTaken), prepare));
  if (page) await openPage(LOOPBACK_PORTS.cdp, page, AbortSignal.timeout(PAGE_MS));

  return {
    collects: files,
    takesAnswer: true,
    extras: page ? [{ path: PAGE_FILE, content: Buffer.from(page) }] : [],
    async grade(submission: Files, { log }: GradingTools): Promise<Verdict> {
      const absences = files
        .filter((path) => ![...submission.keys()].some((file) => isWithin(file, [path])))
        .map((path) => `The submission has nothing at ${path}.`);
      for (const line of absences) log(line);
      const run = await runOn(submission, command);
      log(run.output);
      const verdict = verdictOf(run);
      for (const line of subscoreLines(verdict.subscores)) log(line);
      return verdict.passed ? verdict : { ...verdict, message: [verdict.message, ...absences].join(' ') };
    },
  };
}

/** Each run first replaces the files of the one before it. */
function runnerIn(
  rooms: Rooms,
  { files, timeoutSeconds }: ScriptOptions,
  { args, seed }: Episode,
): (submission: Files, command: string) => Promise<ScriptRun> {
  let inPlace: Files = new Map();
  return async (submission, command) => {
    await rooms.remove(MOUNTS.submission, rootsOf(files, inPlace.keys()));
    inPlace = new Map([...submission].filter(([path]) => path !== ANSWER_FILE));
    await rooms.write(MOUNTS.submission, runnable(inPlace, files));
    await rooms.write(MOUNTS.check, [
      { path: 'answer', content: submission.get(ANSWER_FILE) ?? Buffer.alloc(0) },
    ]);
    return rooms.run(command, timeoutSeconds, {
      ROLLYARD_SUBMISSION: MOUNTS.submission,
      ROLLYARD_ANSWER: `${MOUNTS.check}/answer`,
      ROLLYARD_ARGS: JSON.stringify(args),
      ROLLYARD_SEED: String(seed),
    });
  };
}

function requireSuccess({ ending, output }: ScriptRun): void {
  if (typeof ending === 'object' && ending.exitCode === 0) return;
  const how = typeof ending === 'object' ? `exited with ${ending.exitCode}` : 'did not finish';
  throw new Fault('InvalidTask', `grader.options.prepare ${how}: ${output.trim().slice(-LAST_WORDS)}`);
}
