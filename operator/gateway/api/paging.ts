import * as z from 'zod';
import type { KubeObject } from '../../api/meta.ts';

export const paging = z.strictObject({
  limit: z.coerce.number().int().min(1).max(1000).default(100).describe('The most items in one answer.'),
  cursor: z.string().max(128).optional().describe('The `next` of the answer before.'),
});

export function pageOf<Item extends z.ZodType>(
  item: Item,
): z.ZodType<{ items: z.output<Item>[]; total: number; next?: string }> {
  return z.object({
    items: z.array(item).describe('The newest first.'),
    total: z.int().describe('In all pages.'),
    next: z.string().optional().describe('If there are more: the `cursor` for them.'),
  });
}

/** The cursor is a place in the order, so nothing is skipped or repeated when objects come and go. */
export function page<T extends KubeObject, View>(
  objects: T[],
  { limit, cursor }: z.infer<typeof paging>,
  view: (object: T) => View,
): { items: View[]; total: number; next?: string } {
  const rest = objects
    .map((object) => ({ object, place: `${object.metadata.creationTimestamp}/${object.metadata.name}` }))
    .filter(({ place }) => cursor === undefined || place < cursor)
    .sort((a, b) => (a.place < b.place ? 1 : -1));
  const items = rest.slice(0, limit).map(({ object }) => view(object));
  return { items, total: objects.length, next: rest.length > limit ? rest[limit - 1]?.place : undefined };
}
