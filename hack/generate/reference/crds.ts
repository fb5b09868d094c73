import { KINDS, schemaOf } from '../../../operator/api/crds.ts';
import { API_VERSION } from '../../../operator/api/meta.ts';
import { code, page, propertiesOf, shownDefault, table, typeOf, type Schema } from './markdown.ts';

function* rowsOf(schema: Schema | undefined, prefix: string): Generator<string[]> {
  for (const [name, field] of Object.entries(propertiesOf(schema))) {
    const isRequired = schema?.required?.includes(name) && prefix.startsWith('spec');
    const fallback = isRequired ? 'required' : shownDefault(field.default);
    yield [code(prefix + name), typeOf(field), fallback, field.description ?? ''];
    if (field.type === 'array') yield* rowsOf(field.items as Schema, `${prefix}${name}[].`);
    else yield* rowsOf(field, `${prefix}${name}.`);
  }
}

export function crdReference(): string {
  const sections = KINDS.flatMap((kind) => {
    const { spec, status } = propertiesOf(schemaOf(kind));
    return [
      `## ${kind.kind}`,
      `${kind.description} Short name: ${code(kind.shortName)}.`,
      table(
        ['Field', 'Type', 'Default', 'Meaning'],
        [...rowsOf(spec, 'spec.'), ...rowsOf(status, 'status.')],
      ),
    ];
  });
  const intro = `All kinds are in ${code(API_VERSION)} and namespaced. [Concepts](../concepts.md) says how they fit together.`;
  return page('CRD reference', 'operator/api', [intro, ...sections]);
}
