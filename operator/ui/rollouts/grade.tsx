import type { VNode } from 'preact';
import type { Subscore } from '../../api/result.ts';
import { percent } from '../format.ts';
import { Score } from '../parts/marks.tsx';

function Tree({ subscores }: { subscores: Subscore[] }): VNode {
  return (
    <ul class="tree">
      {subscores.map(({ name, value, weight, message, subscores: parts = [] }) => {
        const line = (
          <>
            <span class="name">{name}</span>
            {weight !== undefined && <span class="muted">weight {percent(weight)}</span>}
            <Score value={value} />
          </>
        );
        const why = message && <p class="prose muted">{message}</p>;
        return (
          <li>
            {parts.length > 0 ? (
              <details open>
                <summary>{line}</summary>
                {why}
                <Tree subscores={parts} />
              </details>
            ) : (
              [<div>{line}</div>, why]
            )}
          </li>
        );
      })}
    </ul>
  );
}

export function Grade(props: { message?: string; subscores?: Subscore[]; answer?: string }): VNode {
  const { message, subscores = [], answer } = props;
  return (
    <section class="card stack" aria-label="Grade">
      <p class="prose">{message}</p>
      {subscores.length > 0 && <Tree subscores={subscores} />}
      {answer !== undefined && [<h3>Submitted answer</h3>, <pre class="command">{answer}</pre>]}
    </section>
  );
}
