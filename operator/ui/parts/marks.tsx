// Small marks that stand for one value.
import type { VNode } from 'preact';
import { ago, score } from '../format.ts';
import { useNow } from '../hooks.ts';

export type Tone = 'good' | 'bad' | 'fault' | 'live' | 'idle';

const TONES: Record<string, Tone> = {
  Running: 'live',
  Ready: 'live',
  Grading: 'live',
  Completed: 'good',
  Graded: 'good',
  Failed: 'fault',
};

export function Badge({ text, tone = TONES[text] ?? 'idle' }: { text: string; tone?: Tone }): VNode {
  return <span class={`badge ${tone}`}>{text}</span>;
}

/** Shares of a whole, side by side. */
export function Bar({ shares }: { shares: Partial<Record<Tone, number>> }): VNode {
  return (
    <span class="meter" aria-hidden="true">
      {Object.entries(shares).map(([tone, share]) => (
        <i class={tone} style={{ width: `${100 * share}%` }} />
      ))}
    </span>
  );
}

export function Score({ value, digits }: { value: number | null | undefined; digits?: number }): VNode {
  return (
    <span class="score">
      {score(value, digits)}
      {typeof value === 'number' && <Bar shares={{ good: value, bad: 1 - value }} />}
    </span>
  );
}

export function Ago({ time }: { time: string }): VNode {
  return (
    <time dateTime={time} title={new Date(time).toLocaleString()}>
      {ago(useNow(30_000) - Date.parse(time))}
    </time>
  );
}
