// Documents as the text that the judge reads. Whatever does not fit is left out, and each cut is marked and listed.
import { blockText, type Block, type Document } from './document.ts';
import type { Exhibits } from './steps.ts';

const MAX_LISTED_CUTS = 20;
/** Room for a section's title and the mark of a cut. */
const OVERHEAD_BYTES = 64;

interface Section {
  title: string;
  text: string;
  hidden?: boolean;
}

const LABELS: Record<Block['kind'], string> = {
  heading: '[Heading] ',
  paragraph: '',
  textBox: '[Text box] ',
  note: '[Note] ',
  margin: '[Page header or footer] ',
  table: '[Table]\n',
  chart: '[Chart]\n',
};

export function sectionsOf(documents: Iterable<Document>): Section[] {
  return [...documents].flatMap(({ path, parts }) =>
    parts.map(({ name, hidden, blocks }) => ({
      hidden,
      title: `${path}: ${name}${hidden ? ' (hidden)' : ''}`,
      text: blocks.map((block) => LABELS[block.kind] + blockText(block)).join('\n'),
    })),
  );
}

/** The largest size that each can be held to, so that all of them fit. Small ones stay whole. */
function fairShare(sizes: readonly number[], room: number): number {
  for (const [index, size] of sizes.toSorted((a, b) => a - b).entries()) {
    const share = Math.floor(room / (sizes.length - index));
    if (size > share) return Math.max(share, 0);
    room -= size;
  }
  return Infinity;
}

/** Keeps the start and the end, where headers, totals and notes are. */
function abridge({ title, text }: Section, maxBytes: number, cuts: string[]): string {
  const bytes = Buffer.from(text);
  if (bytes.length <= maxBytes) return bytes.toString();
  const [head, tail] = [Math.floor(maxBytes * 0.75), Math.floor(maxBytes * 0.25)];
  const omitted = bytes.length - head - tail;
  cuts.push(`${title.slice(0, 200)}: ${omitted} of ${bytes.length} bytes`);
  return `${bytes.toString('utf8', 0, head)}\n[${omitted} bytes are left out here]\n${bytes.toString('utf8', bytes.length - tail)}`;
}

function sizeOf({ title, text }: Section): number {
  return Buffer.byteLength(title) + Buffer.byteLength(text) + OVERHEAD_BYTES;
}

function totalSize(sections: readonly Section[]): number {
  return sections.reduce((sum, section) => sum + sizeOf(section), 0);
}

function render(title: string, sections: readonly Section[], room: number, cuts: string[]): string {
  const share = fairShare(sections.map(sizeOf), room);
  const texts = sections.map((section) => {
    const maxBytes = Math.max(share - sizeOf({ ...section, text: '' }), 0);
    return `## ${section.title}\n${abridge(section, maxBytes, cuts)}`;
  });
  // The titles alone may be too much.
  return abridge({ title, text: texts.join('\n\n') }, room, cuts);
}

/** Hidden parts come last and give way first, so that padding them cannot crowd the real work out. */
function renderShownFirst(sections: readonly Section[], room: number, cuts: string[]): string {
  const [shown, hidden] = [sections.filter((each) => !each.hidden), sections.filter((each) => each.hidden)];
  if (hidden.length === 0) return render('The deliverables', shown, room, cuts);
  const shownRoom = Math.min(totalSize(shown), room - Math.min(totalSize(hidden), Math.floor(room / 10)));
  return `${render('The deliverables', shown, shownRoom, cuts)}\n\n${render('Hidden parts', hidden, room - shownRoom, cuts)}`;
}

export function exhibitsOf(
  deliverable: readonly Section[],
  reference: readonly Section[],
  maxBytes: number,
): Exhibits {
  const room = fairShare([totalSize(deliverable), totalSize(reference)], maxBytes);
  const cuts: string[] = [];
  const texts = {
    deliverable: renderShownFirst(deliverable, room, cuts),
    reference: render('The reference material', reference, room, cuts),
  };
  const unlisted = cuts.splice(MAX_LISTED_CUTS).length;
  return { ...texts, cuts: unlisted > 0 ? [...cuts, `${unlisted} more cuts`] : cuts };
}
