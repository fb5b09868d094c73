// A trace, arranged for reading.
import type { ToolCall } from '../../api/agent.ts';
import type { TraceEvent } from '../../api/trace.ts';

type Of<Type> = Extract<TraceEvent, { type: Type }>;

export type Call = ToolCall & { result?: Of<'result'> };
export type Step = Omit<Of<'reply'>, 'calls'> & { number: number; calls: Call[] };
export type Entry = Step | Exclude<TraceEvent, Of<'reply' | 'result'>>;

/** Puts each result with its call. Some models use one id again and again, so the order decides. */
export function entriesOf(events: readonly TraceEvent[]): Entry[] {
  const entries: Entry[] = [];
  let step: Step | undefined;
  for (const event of events) {
    if (event.type === 'reply') {
      step = { ...event, number: (step?.number ?? 0) + 1, calls: event.calls.map((call) => ({ ...call })) };
      entries.push(step);
    } else if (event.type === 'result') {
      const call = step?.calls.find(({ id, result }) => id === event.id && !result);
      if (call) call.result = event;
    } else entries.push(event);
  }
  return entries;
}

/** A call's arguments, with text as it was meant and not as JSON escapes it. The model may have sent anything. */
export function argumentsOf(input: string): [name: string, value: string][] {
  try {
    const parsed: unknown = JSON.parse(input);
    if (parsed !== null && typeof parsed === 'object' && !Array.isArray(parsed))
      return Object.entries(parsed).map(([name, value]) => [
        name,
        typeof value === 'string' ? value : JSON.stringify(value),
      ]);
  } catch {
    // It is shown as it came.
  }
  return [['input', input]];
}
