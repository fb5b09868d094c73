import type { Block, Part, TextKind } from '../../../document.ts';
import { asHidden, asKind, body, textBlock } from '../blocks.ts';
import { GRAPHICS, readGraphic } from '../ooxml/drawing.ts';
import { Package, type XmlPart } from '../ooxml/package.ts';
import { DELETED, FLOATING, readTable, runText, tableRows } from '../ooxml/text.ts';
import { find, type Element } from '../ooxml/xml.ts';
import { isHeading, isHidden, stylesIn, type Styles } from './docx-styles.ts';

interface Story {
  part: XmlPart;
  styles: Styles;
}

export async function readDocx(content: Buffer): Promise<Part[]> {
  const document = (await Package.open(content)).main('document');
  const styles = stylesIn(document.related('styles').map(({ root }) => root));
  const read = (part: XmlPart, kind?: TextKind): Block[] => {
    const story = { part, styles };
    const hidden = { ...part.root, children: takeHidden(part.root, styles) };
    const shown = readFlow(part.root, story).map((block) => (kind ? asKind(block, kind) : block));
    return [...shown, ...asHidden(readFlow(hidden, story))];
  };
  return body([
    ...read(document),
    ...document.related('footnotes', 'endnotes', 'comments').flatMap((part) => read(part, 'note')),
    ...document.related('header', 'footer').flatMap((part) => read(part, 'margin')),
  ]);
}

/** Moves the hidden runs of each paragraph out of the tree, into a paragraph of their own. */
function takeHidden(root: Element, styles: Styles): Element[] {
  const taken: Element[] = [];
  const sift = (parent: Element, paragraph: Element, runs: Element[]): void => {
    parent.children = parent.children.filter((element) => {
      if (element.name === 'r' && isHidden(element, paragraph, styles)) {
        runs.push(element);
        return false;
      }
      if (element.name === 'p') {
        const own: Element[] = [];
        sift(element, element, own);
        if (own.length > 0) taken.push({ ...element, children: own });
      } else if (!DELETED.includes(element.name)) sift(element, paragraph, runs);
      return true;
    });
  };
  sift(root, root, []);
  return taken;
}

/** Paragraphs and tables, whatever wraps them, each followed by what it holds. */
function readFlow(container: Element, story: Story): Block[] {
  return find(container, 'p', 'tbl').flatMap((element) => {
    if (element.name === 'tbl') return readWholeTable(element, story);
    const kind = isHeading(element, story.styles) ? 'heading' : 'paragraph';
    return [...textBlock(kind, runText(element)), ...readHeld([element], story)];
  });
}

function readWholeTable(table: Element, story: Story): Block[] {
  return [readTable(table), ...readHeld(tableRows(table), story)];
}

/** Nested tables, text boxes, charts and SmartArt. */
function readHeld(holders: Element[], story: Story): Block[] {
  return holders
    .flatMap((holder) => find(holder, 'tbl', ...FLOATING, ...DELETED))
    .filter(({ name }) => !DELETED.includes(name))
    .flatMap((held) => (held.name === 'tbl' ? readWholeTable(held, story) : readFloating(held, story)));
}

function readFloating(floating: Element, story: Story): Block[] {
  return find(floating, 'txbxContent', 'textpath', ...GRAPHICS).flatMap((element) => {
    if (element.name === 'txbxContent')
      return readFlow(element, story).map((block) => asKind(block, 'textBox'));
    // WordArt, which is what a watermark is.
    if (element.name === 'textpath') return textBlock('textBox', element.attributes['string'] ?? '');
    return readGraphic(element, story.part);
  });
}
