import { messageOf } from '../../../operator/api/http.ts';
import type { Args } from '../../../operator/api/args.ts';
import type { Files } from '../../../operator/api/submission.ts';
import { formatOf, type Document } from '../document.ts';
import { exhibitsOf, sectionsOf } from '../exhibits.ts';
import type { Exhibits, Report, Script, StepOutcome } from '../steps.ts';
import { INPUTS } from '../task.ts';
import { expectFormats, readDocument } from './read/index.ts';
import { withinLimits } from './read/limits.ts';
import { Unreadable } from './read/unreadable.ts';
import { loadScript, type RunScript } from './script.ts';

/** Does the office grader's steps, and keeps what each leaves for the next. */
export class Desk {
  #script: RunScript | undefined;
  #inputs: Document[] = [];
  #deliverables: Document[] = [];
  #evidence: string | undefined;

  async load({ modules, deliverables }: Script): Promise<StepOutcome> {
    try {
      this.#script = await loadScript(modules);
    } catch (error) {
      return { problem: messageOf(error) };
    }
    // After the reply, which Ready waits for.
    setImmediate(() => expectFormats(deliverables.flatMap((path) => formatOf(path) ?? [])));
    return {};
  }

  readInputs(files: Files): Promise<StepOutcome> {
    return readInto((this.#inputs = []), files);
  }

  readDeliverables(files: Files): Promise<StepOutcome> {
    return readInto((this.#deliverables = []), files);
  }

  async check(args: Args): Promise<Report> {
    const [first, ...rest] = this.#deliverables;
    if (!this.#script || !first) throw new Error('There is nothing to check yet.');
    const input = (name: string): Document => {
      const document = this.#inputs.find(({ path }) => path === INPUTS + name);
      if (!document) throw new Error(`The Task has no readable ${INPUTS}${name}.`);
      return document;
    };
    const { evidence, ...report } = await this.#script({ deliverables: [first, ...rest], input, args });
    this.#evidence = evidence;
    return report;
  }

  exhibit(maxBytes: number): Exhibits {
    const text = this.#evidence;
    const reference =
      text === undefined ? sectionsOf(this.#inputs) : [{ title: 'Facts from the inputs', text }];
    return exhibitsOf(sectionsOf(this.#deliverables), reference, maxBytes);
  }
}

async function readInto(documents: Document[], files: Files): Promise<StepOutcome> {
  for (const [path, content] of files) {
    try {
      documents.push(await readDocument(path, content));
      // The limits hold for all the files together.
      withinLimits(documents.flatMap(({ parts }) => parts));
    } catch (error) {
      if (!(error instanceof Unreadable)) throw error;
      return { problem: `${path} cannot be read: ${error.message}` };
    }
  }
  return {};
}
