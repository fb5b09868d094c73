// Finds rows and values that the population does not bear out.
import { type Cell, isCode, labelOf, quoted, sum } from 'rollyard/office';
import { noOf } from './key.ts';
import type { Entry, Listing } from './listings.ts';
import { agrees, givesValue, type Field, type Indicator, type Population } from './population.ts';

type Shown = Map<Field, Cell>;

const MOST_REPORTED = 20;
/** Each row with no known No costs a search. Unread rows must not escape the cap that reading them might bring. */
const MOST_UNKNOWN = 20_000;
const AGGREGATE = /^(?:grand |sub ?)?(?:totals?|all(?: kris| indicators)?|sum|average|mean|median|various)$/;
const NAMED_AGGREGATE = /\b(?:sub)?total$|^all\b/;

export function findInventions(listings: readonly Listing[], population: Population): string[] {
  const unknown = sum(listings.map(({ entries }) => entries.filter(({ indicator }) => !indicator).length));
  if (unknown > MOST_UNKNOWN) return [`${unknown} rows lack the population's No, too many to check.`];
  let byName: Map<string, Indicator[]> | undefined;
  const namesakes = (shown: Shown): Indicator[] => {
    byName ??= Map.groupBy(population.values(), ({ subDivision, kri }) => nameOf(subDivision, kri));
    return byName.get(nameOf(shown.get('subDivision'), shown.get('kri'))) ?? [];
  };
  const faultOf = (entry: Entry, fields: Listing['fields']): string | undefined => {
    const shown = shownBy(entry, fields);
    if (isAggregate(entry, shown)) return undefined;
    return entry.indicator
      ? alteration(shown, entry.indicator)
      : madeUp(entry, shown, population.size, namesakes);
  };
  const found: string[] = [];
  for (const { fields, entries } of listings) {
    for (const entry of entries.filter((each) => !isExactCopy(each, fields))) {
      const fault = faultOf(entry, fields);
      if (fault && found.push(`${entry.place}: ${fault}`) === MOST_REPORTED) return found;
    }
  }
  return found;
}

function isExactCopy({ row, indicator }: Entry, fields: Listing['fields']): boolean {
  return indicator !== undefined && fields.every(({ field, index }) => row[index] === indicator[field]);
}

function shownBy({ row }: Entry, fields: Listing['fields']): Shown {
  const stated = fields.filter(({ field, index }) => givesValue(row[index], field));
  return new Map(stated.map(({ field, index }) => [field, row[index] ?? null]));
}

function nameOf(subDivision: Cell | undefined, kri: Cell | undefined): string {
  return `${labelOf(subDivision)}|${labelOf(kri)}`;
}

/** A total may have a count where the others have their No, but then it names no KRI. "All customers" may be one. */
function isAggregate({ id }: Entry, shown: Shown): boolean {
  const isNumberedKri = isCode(id) && shown.has('kri');
  const labels = (isNumberedKri ? [shown.get('kri')] : [id, ...shown.values()]).map(labelOf);
  const isWholeRow = isNumberedKri && shown.has('country');
  return labels.some((label) => AGGREGATE.test(label) || (!isWholeRow && NAMED_AGGREGATE.test(label)));
}

function alteration(shown: Shown, indicator: Indicator): string | undefined {
  const [field, cell] = [...shown].find(([field, cell]) => !agrees(cell, field, indicator)) ?? [];
  return (
    field && `No ${indicator.no} has ${field} ${quoted(cell)}, but the population has "${indicator[field]}".`
  );
}

/** A row that has lost its `No` is still real if the rest of it is some row's, or the sum of several, as in a pivot table. */
function madeUp(
  { id }: Entry,
  shown: Shown,
  last: number,
  namesakes: (shown: Shown) => Indicator[],
): string | undefined {
  if ((noOf(id) ?? 0) > last || (isCode(id) && shown.size >= 2))
    return `the population has no No ${quoted(id)}.`;
  if (!shown.has('kri') || !shown.has('subDivision') || !shown.has('country')) return undefined;
  const names = [...shown].filter(([field]) => field !== 'q3' && field !== 'q2');
  const rows = namesakes(shown).filter((row) => names.every(([field, cell]) => agrees(cell, field, row)));
  const totals = rows.slice(0, 1).map((first) => ({
    ...first,
    q3: sum(rows.map(({ q3 }) => q3)),
    q2: sum(rows.map(({ q2 }) => q2)),
  }));
  return [...rows, ...totals].some((row) => !alteration(shown, row))
    ? undefined
    : 'the population has no such row.';
}
