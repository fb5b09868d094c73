// The figures and facts around an attempt.
import type { VNode } from 'preact';
import { compact, count, duration, msBetween, score } from '../format.ts';
import { useNow, useRoute } from '../hooks.ts';
import { Card, Facts, Stat } from '../parts/layout.tsx';
import type { Subject } from './subject.ts';

function Clock({ readyAt = '', expiresAt = '' }: Subject): VNode {
  const leftMs = Math.max(Date.parse(expiresAt) - useNow(1000), 0);
  return (
    <Stat label="Time left" value={duration(leftMs)}>
      of {duration(msBetween(readyAt, expiresAt))}
    </Stat>
  );
}

export function Figures(subject: Subject): VNode {
  const { reward, passed, phase, reason, finishedAt, open, agentMs, usage, stop } = subject;
  const ungraded = finishedAt ? 'None, which is not 0' : 'Not graded yet';
  return (
    <div class="card stats">
      <Stat label="Reward" value={score(reward)}>
        {reward === undefined ? ungraded : passed ? 'Passed' : 'Not passed'}
      </Stat>
      <Stat label="Status" value={reason ?? phase}>
        {stop && `Model stopped: ${stop}`}
      </Stat>
      {open ? <Clock {...subject} /> : <Stat label="Agent's time" value={duration(agentMs)} />}
      {usage && [
        <Stat label="Steps" value={count(usage.steps)} />,
        <Stat label="Tokens" value={compact(usage.inputTokens + usage.outputTokens)}>
          {compact(usage.cachedTokens)} cached, {compact(usage.outputTokens)} out
        </Stat>,
      ]}
    </div>
  );
}

export function Timeline({ createdAt, readyAt, gradingAt, finishedAt, phase }: Subject): VNode | null {
  const moments: [title: string, time?: string, since?: string][] = [
    ['Created', createdAt],
    ['Ready', readyAt],
    ['Work ended', gradingAt, readyAt],
    [phase, finishedAt, gradingAt ?? readyAt],
  ];
  const reached = moments.filter(([, time]) => time);
  if (reached.length === 0) return null;
  return (
    <Card title="Timeline">
      <ol class="timeline">
        {reached.map(([title, time = '', since]) => (
          <li>
            {title}
            <span class="muted">{since && `after ${duration(msBetween(since, time))}`}</span>
            <time dateTime={time} title={new Date(time).toLocaleString()}>
              {new Date(time).toLocaleTimeString()}
            </time>
          </li>
        ))}
      </ol>
    </Card>
  );
}

export function Details(subject: Subject): VNode {
  const { to } = useRoute();
  const { task, args = {}, regradeOf } = subject;
  const link = (section: string, name?: string): VNode | undefined =>
    name ? <a href={to([section, name])}>{name}</a> : undefined;
  return (
    <Card title="Details">
      <Facts
        of={{
          Task: <a href={to(['rollouts'], { task })}>{task}</a>,
          Arguments: Object.entries(args)
            .map(([name, value]) => `${name}=${value}`)
            .join(', '),
          Seed: subject.seed,
          Eval: link('evals', subject.eval),
          Rollout: subject.name && `${subject.name}${subject.createdAt ? '' : ' (expired)'}`,
          'Regrade of': link('rollouts', regradeOf?.name),
          Agent: subject.agentName,
          Judge: subject.judge,
          Environment: subject.provenance?.environment,
          Pod: subject.podName,
          'Network policy': subject.networkPolicy,
        }}
      />
    </Card>
  );
}
