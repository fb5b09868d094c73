import { type CheckScript, type Finding, sum } from 'rollyard/office';
import { findInventions } from './inventions.ts';
import { findListings, type Listing } from './listings.ts';
import {
  agrees,
  type Field,
  FIELDS,
  type Indicator,
  type Population,
  readPopulation,
  SAMPLE_SIZE,
  unitOf,
} from './population.ts';
import { checkSampleSize } from './sample-size.ts';
import { findSelection, type Selection } from './selection.ts';
import { checkVariance } from './variance.ts';

const DETAILS: readonly Field[] = ['division', 'subDivision', 'country', 'kri', 'q3', 'q2'];

const check: CheckScript = (work) => {
  const [workbook] = work.deliverables;
  const population = readPopulation(work.input('Population v2.xlsx'));
  const listings = findListings(workbook, population);
  const visible = listings.filter(({ part }) => !part.hidden);
  const selection = findSelection(visible);
  const { stated, ...sampleSize } = checkSampleSize(workbook.parts.filter(({ hidden }) => !hidden));
  return {
    checks: {
      sample_size: sampleSize,
      variance: checkVariance(visible, population),
      ...checkSelection(selection, detailShown(visible, selection), population, stated),
    },
    inventions: findInventions(listings, population),
    evidence: evidence(selection, population),
  };
};
export default check;

/** The share of a selected row's details that the workbook has right, on whichever tab. */
function detailShown(
  listings: readonly Listing[],
  { selected }: Selection,
): (indicator: Indicator) => number {
  const shown = new Map<Indicator, Set<Field>>();
  for (const { fields, entries } of listings) {
    for (const { row, indicator } of entries) {
      if (!indicator || !selected.has(indicator)) continue;
      const right = shown.get(indicator) ?? new Set();
      for (const { field, index } of fields)
        if (!right.has(field) && agrees(row[index], field, indicator)) right.add(field);
      shown.set(indicator, right);
    }
  }
  return (indicator) => DETAILS.filter((field) => shown.get(indicator)?.has(field)).length / DETAILS.length;
}

/** A row counts as far as its details are shown, and a sample of the wrong size earns less on every check. */
function checkSelection(
  { selected, disputed }: Selection,
  detailOf: (indicator: Indicator) => number,
  population: Population,
  stated = SAMPLE_SIZE.least,
): Record<'precision' | 'coverage' | 'size', Finding> {
  const rows = [...selected];
  const count = rows.length;
  const sizeFit = Math.max(0, Math.min(1, count / SAMPLE_SIZE.least, 2 - count / SAMPLE_SIZE.most));
  const worth = (row: Indicator): number => (disputed.has(row) ? 0 : sizeFit * detailOf(row));
  const { risky = [], safe = [] } = Object.groupBy(rows, (row) => (row.rules.length > 0 ? 'risky' : 'safe'));
  const units = [...new Set(population.values().map(unitOf))];
  const riskyByUnit = Map.groupBy(risky, unitOf);
  const uncovered = units.filter((unit) => !riskyByUnit.has(unit));
  const sketchy = rows.filter((row) => detailOf(row) < 1);
  const agreed = 1 - disputed.size / Math.max(count, 1);

  const explained = (value: number, fault: string | false): Finding => ({
    value,
    message:
      [
        sizeFit < 1 && `${count} rows are selected, not 20 to 200.`,
        fault,
        disputed.size > 0 && `${disputed.size} rows are selected in one place but not in another.`,
        sketchy[0] && `${sketchy.length} selected rows lack details, such as No ${sketchy[0].no}.`,
      ]
        .filter(Boolean)
        .join(' ') || undefined,
  });
  return {
    precision: explained(
      sum(risky.map(worth)) / Math.max(count, 1),
      safe[0] !== undefined && `${safe.length} selected rows meet no risk rule, such as No ${safe[0].no}.`,
    ),
    coverage: explained(
      (agreed * sum([...riskyByUnit.values()].map((unit) => Math.max(...unit.map(worth))))) / units.length,
      count > 0 && uncovered.length > 0 && `No risky row is selected from ${uncovered.join(', ')}.`,
    ),
    size: explained(
      sum(rows.map(worth)) / Math.max(count, stated),
      sizeFit === 1 &&
        count < stated &&
        `${count} rows are selected, but the calculation calls for ${stated}.`,
    ),
  };
}

function evidence({ selected }: Selection, population: Population): string {
  const all = [...population.values()];
  const byRule = Object.entries(
    Object.groupBy(
      all.flatMap(({ rules }) => rules),
      String,
    ),
  );
  const line = (row: Indicator): string =>
    [row.no, ...FIELDS.map((field) => row[field]), row.rules.join(', ') || 'none'].join(' | ');
  return [
    `The population has ${all.length} rows, of which ${all.filter(({ rules }) => rules.length > 0).length} meet a risk rule.`,
    `Rows by rule: ${byRule.map(([rule, rows = []]) => `${rule} ${rows.length}`).join(', ')}.`,
    `Rows by sub-division: ${[...Map.groupBy(all, unitOf)].map(([unit, rows]) => `${unit} ${rows.length}`).join(', ')}.`,
    `The workbook selects ${selected.size} rows. Only those, up to ${SAMPLE_SIZE.most}, are given here as the population has them. A row's absence here does not make it invented.`,
    'No | Division | Sub-Division | Country | Legal Entity | KRI | Q3 2024 | Q2 2024 | Rules met',
    ...[...selected].slice(0, SAMPLE_SIZE.most).map(line),
  ].join('\n');
}
