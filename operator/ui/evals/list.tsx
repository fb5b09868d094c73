import type { VNode } from 'preact';
import type { EvalView } from '../../api/views.ts';
import { count, NONE } from '../format.ts';
import { useRoute } from '../hooks.ts';
import { Heading, Table } from '../parts/layout.tsx';
import { Listing } from '../parts/listing.tsx';
import { Ago, Badge, Bar, Score } from '../parts/marks.tsx';
import { Empty } from '../parts/states.tsx';

export function agentOf({ agentName, regrade }: EvalView): string {
  return agentName ?? `regrade of ${regrade}`;
}

export function progressOf({ graded = 0, failed = 0, cancelled = 0, total }: EvalView): string {
  return total ? `${count(graded + failed + cancelled)} / ${count(total)}` : NONE;
}

export function Progress({ graded = 0, failed = 0, cancelled = 0, running = 0, total }: EvalView): VNode {
  const all = total || 1;
  return (
    <Bar shares={{ good: graded / all, fault: failed / all, idle: cancelled / all, live: running / all }} />
  );
}

export function EvalsPage(): VNode {
  const { namespace, to } = useRoute();
  const empty = (
    <Empty title="No Evals yet" command={`rollyard eval -n ${namespace} --all --agent reference --no-judge`}>
      Start one, and it appears here.
    </Empty>
  );
  return (
    <>
      <Heading title="Evals" />
      <Listing<EvalView> resource="evals" empty={empty}>
        {(items) => (
          <Table
            items={items}
            keyOf={({ uid }) => uid}
            columns={{
              Eval: ({ name }) => <a href={to(['evals', name])}>{name}</a>,
              Phase: ({ phase }) => <Badge text={phase} />,
              'Mean reward': ({ meanReward }) => <Score value={meanReward} digits={3} />,
              Attempts: (evaluation) => (
                <span class="score wide">
                  <Progress {...evaluation} /> {progressOf(evaluation)}
                </span>
              ),
              Faults: ({ failed }) => (failed ? count(failed) : NONE),
              Agent: agentOf,
              Created: ({ createdAt }) => <Ago time={createdAt} />,
            }}
          />
        )}
      </Listing>
    </>
  );
}
