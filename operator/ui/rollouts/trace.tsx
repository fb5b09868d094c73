import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import type { TraceEvent } from '../../api/trace.ts';
import { compact, counted, duration } from '../format.ts';
import { Badge } from '../parts/marks.tsx';
import { Empty } from '../parts/states.tsx';
import { Screenshot } from './artifacts.tsx';
import { argumentsOf, entriesOf, type Call, type Entry, type Step } from './steps.ts';

function ToolUse({ call: { name, input, result }, owner }: { call: Call; owner: string }): VNode {
  return (
    <div class="call">
      <header class="row">
        <code>{name}</code>
        {result?.isError && <Badge text="Error" tone="bad" />}
        <span class="muted">{result ? duration(result.ms) : 'no result yet'}</span>
      </header>
      <dl class="facts">
        {argumentsOf(input).flatMap(([key, value]) => [
          <dt>{key}</dt>,
          <dd>
            <pre>{value}</pre>
          </dd>,
        ])}
      </dl>
      {result?.content.map((part) =>
        part.type === 'text' ? (
          <pre class="output">{part.text}</pre>
        ) : (
          <Screenshot uid={owner} digest={part.digest} />
        ),
      )}
    </div>
  );
}

function Aside({ title, text }: { title: string; text: string }): VNode {
  return (
    <details>
      <summary>{title}</summary>
      <p class="prose">{text}</p>
    </details>
  );
}

function Reply({
  step: { number, usage, ms, reasoning, text, calls },
  owner,
}: {
  step: Step;
  owner: string;
}): VNode {
  return (
    <>
      <header class="row">
        <h3>Step {number}</h3>
        <span class="muted">
          {duration(ms)} · {compact(usage.inputTokens)} tokens in, {compact(usage.outputTokens)} out
        </span>
      </header>
      {reasoning && <Aside title="Reasoning" text={reasoning} />}
      {text && <p class="prose">{text}</p>}
      {calls.map((call) => (
        <ToolUse call={call} owner={owner} />
      ))}
    </>
  );
}

function contentOf(entry: Entry, owner: string): VNode | string {
  switch (entry.type) {
    case 'start':
      return <Aside title={`System prompt for ${entry.agent.name}`} text={entry.agent.system} />;
    case 'user':
      return <Aside title="Prompt" text={entry.text} />;
    case 'reply':
      return <Reply step={entry} owner={owner} />;
    case 'retry':
      return `Waited ${duration(entry.ms)} after an outage: ${entry.error}`;
    case 'trim':
      return `The model no longer sees ${counted(entry.screenshots, 'old screenshot')}.`;
    case 'end':
      return `Stopped: ${entry.stop}. ${entry.message ?? ''}`;
  }
}

export function Trace({ events, owner }: { events: TraceEvent[]; owner: string }): VNode {
  const items = useMemo(
    () => entriesOf(events).map((entry) => <li class={entry.type}>{contentOf(entry, owner)}</li>),
    [events, owner],
  );
  if (items.length === 0) return <Empty title="The trace is empty">It fills as the model works.</Empty>;
  return (
    <ol class="card trace" aria-label="Trace">
      {items}
    </ol>
  );
}
