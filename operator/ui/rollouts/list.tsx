import type { VNode } from 'preact';
import type { RolloutBrief } from '../../api/views.ts';
import { duration, msBetween, NONE } from '../format.ts';
import { useRoute } from '../hooks.ts';
import { Chip, Heading, Table } from '../parts/layout.tsx';
import { Listing } from '../parts/listing.tsx';
import { Ago, Badge, Score } from '../parts/marks.tsx';
import { Empty } from '../parts/states.tsx';

const PHASES: RolloutBrief['phase'][] = ['Pending', 'Ready', 'Grading', 'Graded', 'Failed', 'Cancelled'];

export function RolloutsPage(): VNode {
  const { namespace, query, to, amended } = useRoute();
  const filter = { task: query.task, eval: query.eval, phase: query.phase };
  const empty = Object.values(filter).some(Boolean) ? (
    <Empty title="No Rollout matches">Finished Rollouts expire. An Eval's page keeps all its attempts.</Empty>
  ) : (
    <Empty title="No Rollouts yet" command={`rollyard run -n ${namespace} simple-dff --agent reference`}>
      <a href={to(['tasks'])}>Try a Task by hand</a>, or run one from a terminal.
    </Empty>
  );
  return (
    <>
      <Heading title="Rollouts">
        <Chip name="eval" />
        <Chip name="task" />
        <select
          aria-label="Phase"
          value={query.phase ?? ''}
          onChange={({ currentTarget }) =>
            location.assign(amended({ phase: currentTarget.value, cursor: undefined }))
          }
        >
          <option value="">Any phase</option>
          {PHASES.map((phase) => (
            <option>{phase}</option>
          ))}
        </select>
      </Heading>
      <Listing<RolloutBrief> resource="rollouts" filter={filter} empty={empty}>
        {(items) => (
          <Table
            items={items}
            keyOf={({ uid }) => uid}
            columns={{
              Rollout: ({ name }) => <a href={to(['rollouts', name])}>{name}</a>,
              Phase: ({ phase }) => <Badge text={phase} />,
              Reward: ({ reward }) => <Score value={reward} />,
              Task: ({ task }) => <a href={amended({ task, cursor: undefined })}>{task}</a>,
              Agent: ({ agentName }) => agentName ?? NONE,
              Reason: ({ reason }) => reason,
              Time: ({ readyAt, finishedAt }) => duration(msBetween(readyAt, finishedAt)),
              Created: ({ createdAt }) => <Ago time={createdAt} />,
            }}
          />
        )}
      </Listing>
    </>
  );
}
