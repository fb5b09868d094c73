import type { VNode } from 'preact';
import type { RolloutView, TaskView } from '../api/views.ts';
import { useBase, useGet, useRights } from './data.ts';
import { duration } from './format.ts';
import { post, request } from './gateway.ts';
import { useRoute } from './hooks.ts';
import { Action, type Fields } from './parts/action.tsx';
import { Heading, Search, Table } from './parts/layout.tsx';
import type { Page } from './parts/listing.tsx';
import { Empty, Loaded } from './parts/states.tsx';
import { setControl } from './rollouts/control.ts';
import { withQuery } from './route.ts';

function Start({ name, args }: TaskView): VNode {
  const base = useBase();
  const { to } = useRoute();
  const start = (fields: Fields): Promise<RolloutView> =>
    post(`${base}/rollouts`, {
      task: name,
      args: Object.fromEntries(Object.keys(args).map((arg) => [arg, fields[`args.${arg}`]])),
      seed: fields.seed ? Number(fields.seed) : undefined,
      judge: fields.judge,
    });
  function enter(rollout: RolloutView): void {
    setControl(rollout.uid, true);
    location.assign(to(['rollouts', rollout.name]));
  }
  return (
    <Action label="Try" title={`Try ${name}`} verbs={['Start', 'Starting…']} perform={start} onDone={enter}>
      <p>You get a fresh pod, and are the agent. The clock starts when the pod is Ready.</p>
      {Object.entries(args).map(([arg, value]) => (
        <label>
          {arg}
          <textarea
            name={`args.${arg}`}
            rows={Math.min(String(value).split('\n').length, 6)}
            defaultValue={String(value)}
          />
        </label>
      ))}
      <label>
        Seed
        <input name="seed" type="number" min={0} max={0xffff_ffff} placeholder="Random" />
      </label>
      <label class="row">
        <input name="judge" type="checkbox" value="none" />
        Grade without a judge, if the Task has one
      </label>
    </Action>
  );
}

export function TasksPage(): VNode {
  const { query, to } = useRoute();
  const rights = useRights();
  const path = `${useBase()}/tasks`;
  const pageAt = (cursor?: string): string => withQuery(path, { limit: '1000', cursor });

  // All of them, since they are searched here.
  async function allFrom(response: Response): Promise<TaskView[]> {
    const { items, next } = (await response.json()) as Page<TaskView>;
    return next ? [...items, ...(await allFrom(await request(pageAt(next))))] : items;
  }

  function list(tasks: TaskView[]): VNode {
    const found = tasks.filter(({ name, environment }) => `${name} ${environment}`.includes(query.q ?? ''));
    if (tasks.length === 0) return <Empty title="No Tasks yet" command="rollyard sync DIR" />;
    if (found.length === 0) return <Empty title="No Task matches" />;
    return (
      <Table
        items={found.sort((a, b) => a.name.localeCompare(b.name))}
        keyOf={({ uid }) => uid}
        columns={{
          Task: ({ name }) => <a href={to(['rollouts'], { task: name })}>{name}</a>,
          Environment: ({ environment }) => environment,
          Grader: ({ grader }) => grader,
          Clock: ({ timeoutSeconds }) => duration(timeoutSeconds * 1000),
          ...(rights.start && { 'By hand': (task: TaskView) => <Start {...task} /> }),
        }}
      />
    );
  }

  return (
    <>
      <Heading title="Tasks" about="Try one by hand, with the same pod and grader as an agent gets.">
        <Search label="Find a Task" />
      </Heading>
      <Loaded result={useGet(pageAt(), { parse: allFrom })}>{list}</Loaded>
    </>
  );
}
