// What a model agent did, as JSON lines that the runner stores while it happens.
import type { ModelAgent, Stop, ToolCall, Usage } from './agent.ts';
import { requireKnownVersion, type FORMAT_VERSIONS } from './formats.ts';

/** An image is a PNG among the Rollout's artifacts. */
export type TracedContent = { type: 'text'; text: string } | { type: 'image'; digest: string };

export type Happening =
  | { type: 'start'; version: typeof FORMAT_VERSIONS.trace; agent: ModelAgent; tools: readonly object[] }
  | { type: 'user'; text: string }
  | { type: 'reply'; text: string; reasoning?: string; calls: ToolCall[]; usage: Usage; ms: number }
  | { type: 'result'; id: string; content: TracedContent[]; isError: boolean; ms: number }
  /** An outage, and how long the agent then waited. */
  | { type: 'retry'; error: string; ms: number }
  /** From here on the model no longer sees so many of the oldest screenshots. */
  | { type: 'trim'; screenshots: number }
  | { type: 'end'; stop: Stop; message?: string };

export type TraceEvent = Happening & { at: string };

export function parseTrace(lines: string): TraceEvent[] {
  const events = lines
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line) as TraceEvent);
  if (events[0]?.type === 'start') requireKnownVersion('trace', events[0].version);
  return events;
}
