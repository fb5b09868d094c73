// What the reference pages share.
import type * as z from 'zod';

export type Schema = z.core.JSONSchema.BaseSchema;

export function page(title: string, source: string, parts: readonly string[]): string {
  const note = `<!-- Written by \`make generate\` from ${source}. -->`;
  return `${[`# ${title}`, note, ...parts].filter(Boolean).join('\n\n')}\n`;
}

/** Empty if there are no rows. */
export function table(headings: readonly string[], rows: readonly (readonly string[])[]): string {
  if (rows.length === 0) return '';
  const cell = (text: string): string => text.replaceAll('|', '\\|').replaceAll('\n', '<br>');
  const lines = [headings, headings.map(() => '---'), ...rows];
  return lines.map((cells) => `| ${cells.map(cell).join(' | ')} |`).join('\n');
}

export function code(text: string): string {
  return `\`${text}\``;
}

export function propertiesOf(schema: Schema | undefined): Record<string, Schema> {
  return (schema?.properties ?? {}) as Record<string, Schema>;
}

export function typeOf(schema: Schema): string {
  if (schema.enum) return schema.enum.map((value) => code(String(value))).join(', ');
  if (schema.anyOf) return [...new Set(schema.anyOf.map(typeOf))].join(' or ');
  if (schema.type === 'array') return `list of ${typeOf(schema.items as Schema)}`;
  return schema.type === 'object' && !schema.properties ? 'map' : String(schema.type);
}

/** Empty for a default that is itself empty. */
export function shownDefault(value: unknown): string {
  const json = value === undefined ? '""' : JSON.stringify(value);
  return ['""', '{}', '[]'].includes(json) ? '' : code(json);
}
