import { readFileSync } from 'node:fs';
import { isMap, parseDocument, type Node, type Scalar, type YAMLMap } from 'yaml';
import { valuesJsonSchema } from '../values.ts';
import { code, page, propertiesOf, shownDefault, table, typeOf, type Schema } from './markdown.ts';

const SOURCE = 'charts/rollyard/values.yaml';

/** Lines run on, except for those that are indented as a list. */
function proseOf(comment: string | null | undefined): string {
  return (comment ?? '')
    .replace(/\n {2,}(.+?) {2,}/g, '<br>`$1`: ')
    .replace(/\s+/g, ' ')
    .trim();
}

function* rowsOf(
  map: YAMLMap<Scalar<string>, Node>,
  schema: Schema | undefined,
  prefix: string,
): Generator<string[]> {
  for (const [index, { key, value }] of map.items.entries()) {
    const field = propertiesOf(schema)[key.value];
    // The parser gives the first key's comment to the map.
    const meaning = proseOf(key.commentBefore ?? (index === 0 ? map.commentBefore : ''));
    const row = (fallback: string): string[] => [
      code(prefix + key.value),
      field ? typeOf(field) : '',
      fallback,
      meaning,
    ];
    if (isMap<Scalar<string>, Node>(value) && !value.flow) {
      if (meaning) yield row('');
      yield* rowsOf(value, field, `${prefix}${key.value}.`);
    } else yield row(shownDefault(value?.toJSON()));
  }
}

export function valuesReference(): string {
  const values = parseDocument(readFileSync(SOURCE, 'utf8')).contents as YAMLMap<Scalar<string>, Node>;
  return page('Chart values', SOURCE, [
    'A key that the chart does not know is an error. [Installing](../install.md) and [Operations](../operations.md) say when to set what.',
    table(['Value', 'Type', 'Default', 'Meaning'], [...rowsOf(values, valuesJsonSchema() as Schema, '')]),
  ]);
}
