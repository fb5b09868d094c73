import type { VNode } from 'preact';
import type { Comparison, Line, Overall } from '../../results/comparison.ts';
import { useBase, useGet } from '../data.ts';
import { count, counted, NONE, score, signed } from '../format.ts';
import { useRoute } from '../hooks.ts';
import { Heading, Stat, Table } from '../parts/layout.tsx';
import { Score } from '../parts/marks.tsx';
import { Loaded, Notice } from '../parts/states.tsx';

function verdictOn({ low, high }: Overall): string {
  if (low === null || high === null) return 'Too few pairs to tell';
  if (low > 0) return 'B is ahead';
  return high < 0 ? 'A is ahead' : 'The difference may be chance';
}

function Difference({ difference }: Line): VNode {
  const value = difference ?? 0;
  const style = { width: `${50 * Math.abs(value)}%`, marginLeft: `${50 * (1 + Math.min(value, 0))}%` };
  return (
    <span class="score wide">
      <span class="meter centred" aria-hidden="true">
        <i class={value < 0 ? 'bad' : 'good'} style={style} />
      </span>
      {signed(difference)}
    </span>
  );
}

function Report({ a, b, tasks, overall, warnings }: Comparison): VNode {
  const { to } = useRoute();
  const { low, high } = overall;
  const gap = ({ difference }: Line): number => Math.abs(difference ?? 0);
  const side = (name: string, task: string, mean: number | null): VNode => (
    <a href={to(['evals', name], { q: task })}>
      <Score value={mean} digits={3} />
    </a>
  );
  return (
    <>
      <div class="card stats">
        <Stat label={`A: ${a}`} value={score(overall.meanA, 3)}>
          {count(overall.gradedA)} graded, {counted(overall.failedA, 'fault')}
        </Stat>
        <Stat label={`B: ${b}`} value={score(overall.meanB, 3)}>
          {count(overall.gradedB)} graded, {counted(overall.failedB, 'fault')}
        </Stat>
        <Stat label="B − A" value={signed(overall.difference)}>
          paired over {counted(overall.pairs, overall.pairedBy)}
        </Stat>
        <Stat label="95% interval" value={low === null ? NONE : `${signed(low)} to ${signed(high)}`}>
          {verdictOn(overall)}
        </Stat>
      </div>
      {warnings.map((warning) => (
        <Notice>{warning}</Notice>
      ))}
      <Table
        items={tasks.toSorted((one, other) => gap(other) - gap(one))}
        keyOf={({ task }) => task}
        columns={{
          Task: ({ task }) => task,
          A: ({ task, meanA }) => side(a, task, meanA),
          B: ({ task, meanB }) => side(b, task, meanB),
          'B − A': (line) => <Difference {...line} />,
          Graded: ({ gradedA, gradedB }) => `${gradedA} and ${gradedB}`,
          Faults: ({ failedA, failedB }) => (failedA + failedB > 0 ? `${failedA} and ${failedB}` : NONE),
        }}
      />
    </>
  );
}

export function ComparisonPage({ a, b }: { a: string; b: string }): VNode {
  const { to } = useRoute();
  const comparison = useGet<Comparison>(`${useBase()}/evals/${a}/comparisons/${b}`);
  return (
    <>
      <Heading
        title={`${a} versus ${b}`}
        trail={[
          ['Evals', ['evals']],
          [a, ['evals', a]],
        ]}
        about="Over the Tasks that both have graded, with the largest differences first."
      >
        <a class="button" href={to(['evals', b, 'versus', a])}>
          Swap
        </a>
      </Heading>
      <Loaded result={comparison}>{(data) => <Report {...data} />}</Loaded>
    </>
  );
}
