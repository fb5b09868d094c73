import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import type { EvalView } from '../../api/views.ts';
import type { Grid } from '../../results/grid.ts';
import { useBase, useGet, useLive, type Result } from '../data.ts';
import { compact, count, counted, duration, msBetween, NONE, percent, score } from '../format.ts';
import { useNow, useRoute } from '../hooks.ts';
import { Card, Chip, Heading, Search, Stat } from '../parts/layout.tsx';
import type { Page } from '../parts/listing.tsx';
import { Ago, Badge } from '../parts/marks.tsx';
import { Empty, Loaded, Notice } from '../parts/states.tsx';
import { chosenTasks, isUnfinished, ORDERS } from './cells.ts';
import { Faults, PassRates, Spread } from './charts.tsx';
import { AttemptGrid } from './grid.tsx';
import { agentOf, Progress, progressOf } from './list.tsx';

function CompareWith({ name }: { name: string }): VNode | null {
  const { to } = useRoute();
  const { items = [] } = useGet<Page<EvalView>>(`${useBase()}/evals`).data ?? {};
  const others = items.filter((other) => other.name !== name && other.graded);
  if (others.length === 0) return null;
  return (
    <select
      aria-label="Compare with"
      onChange={({ currentTarget }) => location.assign(to(['evals', name, 'versus', currentTarget.value]))}
    >
      <option disabled selected>
        Compare with…
      </option>
      {others.map((other) => (
        <option key={other.uid}>{other.name}</option>
      ))}
    </select>
  );
}

function Totals(evaluation: EvalView): VNode {
  const {
    meanReward,
    standardError,
    passAtK,
    graded = 0,
    failed = 0,
    retried = 0,
    running,
    usage,
  } = evaluation;
  const now = new Date(useNow(1000)).toISOString();
  return (
    <div class="card stats">
      <Stat label="Mean reward" value={score(meanReward, 3)}>
        {standardError === undefined ? '' : `± ${standardError.toFixed(3)} standard error`}
      </Stat>
      <Stat label="Pass@1" value={passAtK?.[0] ? percent(passAtK[0].value) : NONE}>
        {count(graded)} graded
      </Stat>
      <Stat label="Attempts" value={progressOf(evaluation)}>
        <Progress {...evaluation} />
      </Stat>
      <Stat label="Faults" value={count(failed)}>
        {count(retried)} retried
      </Stat>
      {usage && usage.steps > 0 && (
        <Stat label="Tokens" value={compact(usage.inputTokens + usage.outputTokens)}>
          in {counted(usage.steps, 'step')}
        </Stat>
      )}
      <Stat label="Time" value={duration(msBetween(evaluation.startedAt, evaluation.finishedAt ?? now))}>
        {running ? `${count(running)} under way` : `${count(evaluation.concurrency)} at a time`}
      </Stat>
    </div>
  );
}

function Attempts({ evaluation, grid }: { evaluation: EvalView; grid: Grid }): VNode {
  const { query, amended } = useRoute();
  const tasks = useMemo(() => chosenTasks(grid, query), [grid, query.q, query.fault, query.order]);
  const tools = (
    <>
      <Chip name="fault" />
      <Search label="Find a Task" />
      <select
        aria-label="Order"
        value={query.order ?? ''}
        onChange={({ currentTarget }) => location.replace(amended({ order: currentTarget.value }))}
      >
        {Object.entries(ORDERS).map(([order, { title }]) => (
          <option value={order}>{title}</option>
        ))}
      </select>
    </>
  );
  return (
    <Card title="Attempts by Task" tools={tools}>
      {tasks.length > 0 ? (
        <AttemptGrid evaluation={evaluation} tasks={tasks} />
      ) : (
        <Empty title={grid.tasks.length > 0 ? 'No Task matches' : 'No Tasks have been chosen'} />
      )}
    </Card>
  );
}

function Overview({ evaluation, grid }: { evaluation: EvalView; grid: Result<Grid> }): VNode {
  const { name, phase, reason, message, createdAt, judges = [] } = evaluation;
  const { to } = useRoute();
  const about = (
    <>
      {agentOf(evaluation)} · {judges.length > 0 && `judge ${judges.join(', ')} · `}created{' '}
      <Ago time={createdAt} />
    </>
  );
  return (
    <>
      <Heading title={name} trail={[['Evals', ['evals']]]} badge={<Badge text={phase} />} about={about}>
        <CompareWith name={name} />
        <a class="button" href={to(['rollouts'], { eval: name })}>
          Its Rollouts
        </a>
      </Heading>
      {reason !== phase && message && (
        <Notice>
          {reason}: {message}
        </Notice>
      )}
      <Totals {...evaluation} />
      <Loaded result={grid} isQuiet>
        {(data) => (
          <div class="split">
            <Attempts evaluation={evaluation} grid={data} />
            <aside class="stack">
              <Spread grid={data} />
              <Faults {...evaluation} />
              <PassRates {...evaluation} />
            </aside>
          </div>
        )}
      </Loaded>
    </>
  );
}

export function EvalPage({ name }: { name: string }): VNode {
  const path = `${useBase()}/evals/${name}`;
  const evaluation = useGet<EvalView>(path);
  const grid = useGet<Grid>(`${path}/grid`);
  // The two are read apart, so the grid may be a step behind an Eval that has just ended.
  const isLive = evaluation.data && (!evaluation.data.finishedAt || grid.data?.tasks.some(isUnfinished));
  useLive(isLive ? `evals?name=${name}` : undefined, evaluation, grid);
  return <Loaded result={evaluation}>{(data) => <Overview evaluation={data} grid={grid} />}</Loaded>;
}
