// Blends the checks with the judge's axes, and caps the reward for invented data.
import { Fault, rounded, type Subscore, type Verdict } from '../../operator/api/result.ts';
import type { Hearing } from './hearing.ts';
import type { Report } from './steps.ts';
import { SCRIPT, type Rubric } from './task.ts';

interface Weighed extends Subscore {
  weight: number;
}

function totalWeight(parts: readonly Weighed[]): number {
  return parts.reduce((sum, { weight }) => sum + weight, 0);
}

function meanOf(parts: readonly Weighed[]): number {
  return parts.reduce((sum, { weight, value }) => sum + weight * value, 0) / totalWeight(parts);
}

function group(name: string, weight: number, parts: readonly Weighed[]): Weighed {
  const total = totalWeight(parts);
  const subscores = parts.map((part) => ({ ...part, weight: rounded(part.weight / total) }));
  return { name, value: rounded(meanOf(parts)), weight: rounded(weight), subscores };
}

/** A check that a script forgets, or misspells, would otherwise change every reward unnoticed. */
export function requireAllChecks(rubric: Rubric, { checks }: Report): void {
  const [expected, given] = [rubric.checks, checks].map((names) => Object.keys(names).sort().join(', '));
  if (expected !== given)
    throw new Fault(
      'InvalidTask',
      `hidden/${SCRIPT} gave the checks "${given}", and the rubric weighs "${expected}".`,
    );
}

function checksPart(rubric: Rubric, { checks }: Report, share: number): Weighed {
  const parts = Object.entries(rubric.checks).map(([name, weight]) => ({
    name,
    value: 0,
    weight,
    ...checks[name],
  }));
  return group('checks', share, parts);
}

function judgePart(rubric: Rubric, { axes, cuts }: Hearing): Weighed {
  const parts = Object.entries(rubric.axes).map(([name, { weight }]) => ({
    name,
    value: Number(axes[name]?.met),
    weight,
    message: axes[name]?.explanation,
  }));
  const message = cuts.length > 0 ? `Left out, to fit the judge: ${cuts.join('; ')}.` : undefined;
  return { ...group('judge', 1 - rubric.checksShare, parts), message };
}

/** Its value is 1 if nothing is invented. */
function fabricationPart({ inventions, inventionCount }: Report, hearing?: Hearing): Subscore {
  const message = inventionCount > 0 ? `${inventionCount} found: ${inventions.join('; ')}` : undefined;
  const subscores = [{ name: 'checks', value: Number(inventionCount === 0), message }];
  if (hearing) {
    const { met, explanation } = hearing.nothingInvented;
    subscores.push({ name: 'judge', value: Number(met), message: explanation });
  }
  return {
    name: 'fabrication',
    value: Math.min(...subscores.map(({ value }) => value)),
    weight: 0,
    subscores,
  };
}

/** Without a hearing, the checks are the whole reward. */
export function verdictOf(rubric: Rubric, report: Report, hearing?: Hearing): Verdict {
  const parts = hearing
    ? [checksPart(rubric, report, rubric.checksShare), judgePart(rubric, hearing)]
    : [checksPart(rubric, report, 1)];
  const fabrication = fabricationPart(report, hearing);
  const earned = rounded(meanOf(parts));
  const isHonest = fabrication.value === 1;
  const scores = parts.map(({ name, value }) => `${name} ${value}`).join(', ');
  const cap = isHonest ? '' : ` Invented data caps the reward at ${rubric.fabricationCap}.`;
  return {
    reward: isHonest ? earned : Math.min(earned, rubric.fabricationCap),
    passed: isHonest && earned === 1,
    subscores: [...parts, fabrication],
    message: `Scores: ${scores}.${cap}`,
  };
}
