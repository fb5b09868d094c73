import type { Block, Part } from '../../../document.ts';
import { textBlock } from '../blocks.ts';
import type { Grid } from '../grid.ts';
import { enforce } from '../limits.ts';
import type { Lookup } from '../ooxml/chart.ts';
import { readDrawing } from '../ooxml/drawing.ts';
import { Package, type XmlPart } from '../ooxml/package.ts';
import { runText } from '../ooxml/text.ts';
import { child, find, type Element } from '../ooxml/xml.ts';
import { Unreadable } from '../unreadable.ts';
import { calculableCopy } from './calculable.ts';
import { cellDecoder } from './cells.ts';
import { lookUp } from './ranges.ts';
import { NeedsRecalculation, readResults, readSheet } from './sheet.ts';

/** In a print header: a section, a font, a colour, a size, or a field such as the page's number. */
const HEADER_CODE = /&(?:"[^"]*"|K[\dA-F+-]{6}|\d+|.)/gi;

/** A workbook that has formulas is read only together with LibreOffice's copy of it. */
export async function readXlsx(
  content: Buffer,
  recalculated?: Buffer,
): Promise<Part[] | { toRecalculate: Uint8Array }> {
  const results = recalculated && (await readAllResults(recalculated));
  const workbook = await Package.open(content);
  try {
    return readWorkbook(workbook.main('workbook'), results);
  } catch (error) {
    if (error instanceof NeedsRecalculation) return { toRecalculate: calculableCopy(workbook) };
    throw error;
  }
}

/** By position, since LibreOffice changes names that it does not like. */
async function readAllResults(content: Buffer): Promise<Grid[]> {
  const workbook = (await Package.open(content)).main('workbook');
  const decode = cellDecoder(workbook);
  return tabsOf(workbook).map(({ part }) => readResults(part, decode));
}

function tabsOf(workbook: XmlPart): { name: string; hidden: boolean; part: XmlPart }[] {
  return find(child(workbook.root, 'sheets'), 'sheet').map(
    ({ attributes: { name = '', state = 'visible', id } }) => ({
      name,
      hidden: state !== 'visible',
      part: workbook.follow(id),
    }),
  );
}

function readWorkbook(workbook: XmlPart, results: Grid[] | undefined): Part[] {
  const tabs = tabsOf(workbook);
  enforce('pages, slides or sheets', tabs.length);
  if (results && results.length !== tabs.length)
    throw new Unreadable('LibreOffice cannot load all of its sheets');
  const decode = cellDecoder(workbook);
  const sheets = tabs.map((tab, index) => ({ ...tab, ...readSheet(tab.part, decode, results?.[index]) }));

  const grids = new Map(sheets.map(({ name, grid }) => [name.toLowerCase(), grid]));
  const names = new Map(
    find(workbook.root, 'definedName').map(({ attributes, text }) => [attributes['name'], text]),
  );
  const lookup: Lookup = (reference) =>
    lookUp(names.get(reference.split('!').at(-1)) ?? reference, (name) => grids.get(name.toLowerCase()));

  return sheets.map(({ name, hidden, part, grid, root }) => {
    const cells: Block[] = root.name === 'chartsheet' ? [] : [{ kind: 'table', rows: grid.toRows() }];
    const drawn = part.related('drawing').flatMap((drawing) => readDrawing(drawing, lookup));
    return { name, hidden, blocks: [...cells, ...drawn, ...readComments(part), ...readMargins(root)] };
  });
}

/** A thread comes with a plain comment that repeats it, for older programs. */
function readComments(sheet: XmlPart): Block[] {
  const threaded = sheet.related('threadedComment').flatMap(({ root }) => find(root, 'threadedComment'));
  const threads = new Set(threaded.map(({ attributes }) => attributes['ref']));
  const plain = sheet
    .related('comments')
    .flatMap(({ root }) => find(root, 'comment'))
    .filter(({ attributes }) => !threads.has(attributes['ref']));
  return [...plain, ...threaded].flatMap((comment) => {
    const text = child(comment, 'text');
    return textBlock('note', runText(text) || (text?.text ?? ''));
  });
}

function readMargins(sheet: Element): Block[] {
  const shown = (code: string): string => (code === '&&' ? '&' : /^&[LCR]$/.test(code) ? '\n' : '');
  const margins = child(sheet, 'headerFooter')?.children ?? [];
  return margins.flatMap(({ text }) => textBlock('margin', text.replace(HEADER_CODE, shown)));
}
