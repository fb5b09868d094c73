import { blockText, type Block, type Part, type TextKind } from '../../document.ts';

/** One block, or none if there is nothing to read. */
export function textBlock(kind: TextKind, text: string): Block[] {
  return text.trim() === '' ? [] : [{ kind, text: text.trim() }];
}

/** Tables and charts stay as they are. */
export function asKind(block: Block, kind: TextKind): Block {
  return 'text' in block ? { kind, text: block.text } : block;
}

/** What is hidden from a reader must not pass for what is shown, so even a table becomes a note. */
export function asHidden(blocks: Block[]): Block[] {
  return blocks.flatMap((block) => textBlock('note', blockText(block)));
}

export function body(blocks: Block[]): Part[] {
  return [{ name: 'Body', hidden: false, blocks }];
}
