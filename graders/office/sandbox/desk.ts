import type { Args } from '../../../operator/api/args.ts';
import { messageOf } from '../../../operator/api/errors.ts';
import type { Files } from '../../../operator/api/submission.ts';
import { formatOf, type Document } from '../document.ts';
import { exhibitsOf, sectionsOf } from '../exhibits.ts';
import type { Exhibits, Report, Script, StepOutcome } from '../steps.ts';
import { INPUTS } from '../task.ts';
import { expectFormats, readDocuments } from './read/index.ts';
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

  async readInputs(files: Files): Promise<StepOutcome> {
    const { documents, problem } = await readDocuments(files);
    this.#inputs = documents;
    return { problem };
  }

  async readDeliverables(files: Files): Promise<StepOutcome> {
    const { documents, problem } = await readDocuments(files);
    this.#deliverables = documents;
    return { problem };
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
