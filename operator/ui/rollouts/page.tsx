// One attempt, found by its Rollout's name or by its place in an Eval.
import type { ComponentChildren, VNode } from 'preact';
import { artifactsOf, tracePath } from '../../api/gateway.ts';
import { parseTrace, type TraceEvent } from '../../api/trace.ts';
import type { RolloutView } from '../../api/views.ts';
import type { Row } from '../../results/ledger.ts';
import { useBase, useGet, useLive, type Result } from '../data.ts';
import { statusOf } from '../gateway.ts';
import { useRoute } from '../hooks.ts';
import { Card, Heading } from '../parts/layout.tsx';
import { Badge } from '../parts/marks.tsx';
import { Empty, lazy, Loaded } from '../parts/states.tsx';
import { Files, Screenshot, Text, useBlobPath, type Artifact } from './artifacts.tsx';
import { Details, Figures, Timeline } from './details.tsx';
import { Grade } from './grade.tsx';
import { subjectOfRollout, subjectOfRow, type Subject } from './subject.ts';
import { Trace } from './trace.tsx';
import { Endings, Workbench } from './workbench.tsx';

const ReplayPlayer = lazy('replay', async () => (await import('./screen.tsx')).ReplayPlayer);

const WAITS: Record<string, string> = { Pending: 'Waiting to start', Cancelled: 'Cancelled with its Eval' };

/** As much of the `result` artifact as a row lacks, or a status has had to shorten. */
function useOutcome(result: Partial<Artifact>): Partial<Subject> | undefined {
  const { data } = useGet<Partial<Subject>>(useBlobPath(result), { isFixed: true });
  return data && { message: data.message, subscores: data.subscores, args: data.args };
}

function useTrace({ traceOwner: uid, finishedAt }: Subject): Result<TraceEvent[]> {
  const { namespace } = useRoute();
  // The path changes at the end, so that the last steps are read.
  const path = uid && `${tracePath(artifactsOf({ namespace, uid }))}${finishedAt ? '' : '?live'}`;
  return useGet(path, {
    parse: async (response) => parseTrace(await response.text()),
    poll: () => !finishedAt,
  });
}

function Tabs({ panels }: { panels: Record<string, ComponentChildren> }): VNode {
  const { query, amended } = useRoute();
  const titles = Object.keys(panels).filter((title) => panels[title]);
  const chosen = titles.find((title) => title.toLowerCase() === query.tab) ?? titles[0] ?? '';
  return (
    <>
      <nav class="tabs" aria-label="Records" hidden={titles.length === 0}>
        {titles.map((title) => (
          <a
            href={amended({ tab: title.toLowerCase() })}
            aria-current={title === chosen ? 'page' : undefined}
          >
            {title}
          </a>
        ))}
      </nav>
      <div key={chosen} class="stack">
        {panels[chosen]}
      </div>
    </>
  );
}

function Attempt(props: { subject: Subject; title: string; trail: [string, string[]][] }): VNode {
  const { uid, artifacts = {}, traceOwner, submission, finishedAt } = props.subject;
  const outcome = useOutcome({ uid, digest: artifacts.result });
  const subject = { ...props.subject, ...outcome };
  const trace = useTrace(subject);
  const words = subject.prompt ?? trace.data?.find((event) => event.type === 'user')?.text;
  const prompt = words && (
    <Card title="Prompt">
      <p class="prose prompt">{words}</p>
    </Card>
  );
  const stored = (
    digest: string | undefined,
    Panel: (artifact: Artifact) => ComponentChildren,
  ): ComponentChildren => uid && digest && <Panel uid={uid} digest={digest} />;

  return (
    <>
      <Heading title={props.title} trail={props.trail} badge={<Badge text={subject.phase} />}>
        <Endings {...subject} />
      </Heading>
      <Figures {...subject} />
      <div class="split">
        <div class="stack">
          {subject.open && <Workbench {...subject} />}
          {!subject.open && !finishedAt && (
            <Empty title={WAITS[subject.phase] ?? 'Grading'}>{subject.message}</Empty>
          )}
          <Tabs
            panels={{
              Grade: finishedAt && [<Grade {...subject} />, prompt],
              Trace: traceOwner && (
                <Loaded result={trace}>{(events) => <Trace events={events} owner={traceOwner} />}</Loaded>
              ),
              Replay: stored(artifacts.replay, ReplayPlayer),
              Screen: stored(artifacts.screenshot, Screenshot),
              Actions: stored(artifacts.events, Text),
              Files: submission && <Files {...submission} />,
              Log: stored(artifacts.log, Text),
            }}
          />
        </div>
        <aside class="stack">
          {subject.open && prompt}
          <Timeline {...subject} />
          <Details {...subject} />
        </aside>
      </div>
    </>
  );
}

function useRollout(name: string | undefined): Result<RolloutView> {
  const base = useBase();
  const rollout = useGet<RolloutView>(name && `${base}/rollouts/${name}`);
  useLive(rollout.data && !rollout.data.finishedAt ? `rollouts?name=${name}` : undefined, rollout);
  return rollout;
}

export function RolloutPage({ name }: { name: string }): VNode {
  return (
    <Loaded result={useRollout(name)}>
      {(rollout) => (
        <Attempt subject={subjectOfRollout(rollout)} title={name} trail={[['Rollouts', ['rollouts']]]} />
      )}
    </Loaded>
  );
}

export function AttemptPage({ name, task, attempt }: Record<'name' | 'task' | 'attempt', string>): VNode {
  const row = useGet<Row>(`${useBase()}/evals/${name}/tasks/${task}/attempts/${attempt}`, {
    poll: (data) => data?.phase === 'Pending',
  });
  const { data, error, isLoading } = useRollout(row.data?.rollout?.name);
  const rollout = statusOf(error) === 404 ? undefined : data;
  return (
    <Loaded result={row}>
      {(found) =>
        (!isLoading || error) && (
          <Attempt
            subject={{ ...subjectOfRow(found, rollout), eval: name }}
            title={`${task}, attempt ${attempt}`}
            trail={[
              ['Evals', ['evals']],
              [name, ['evals', name]],
            ]}
          />
        )
      }
    </Loaded>
  );
}
