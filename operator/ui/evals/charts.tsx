import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import type { EvalView } from '../../api/views.ts';
import type { Grid } from '../../results/grid.ts';
import { compact, count, counted, percent } from '../format.ts';
import { useRoute } from '../hooks.ts';
import { Card } from '../parts/layout.tsx';
import { Bar } from '../parts/marks.tsx';
import { spreadOf } from './cells.ts';

const MAX_PASS_RATES = 4;

export function Spread({ grid }: { grid: Grid }): VNode {
  const bins = useMemo(() => spreadOf(grid), [grid]);
  const most = Math.max(...bins, 1);
  return (
    <Card title="Spread of rewards">
      <ol class="histogram">
        {bins.map((amount, tenth) => (
          <li title={`${counted(amount, 'attempt')} ${tenth % 10 === 0 ? 'at' : 'near'} ${tenth / 10}`}>
            <span>{amount > 0 && compact(amount)}</span>
            <i style={{ '--share': amount / most }} />
            <span class="muted">{String(tenth / 10).replace('0.', '.')}</span>
          </li>
        ))}
      </ol>
    </Card>
  );
}

export function Faults({ faults = [], failed = 0 }: EvalView): VNode {
  const { amended } = useRoute();
  return (
    <Card title="Faults by reason">
      <div class="bars">
        {faults.flatMap((fault) => [
          <a href={amended({ fault: fault.reason })}>{fault.reason}</a>,
          <Bar shares={{ fault: fault.count / failed }} />,
          <span>{count(fault.count)}</span>,
        ])}
      </div>
      <p class="muted">{failed > 0 ? 'A fault has no reward, and is in no mean.' : 'None.'}</p>
    </Card>
  );
}

export function PassRates({ passAtK = [] }: EvalView): VNode | null {
  if (passAtK.length < 2) return null;
  const stride = Math.ceil((passAtK.length - 1) / (MAX_PASS_RATES - 1));
  const chosen = passAtK.filter((_rate, at) => at % stride === 0 || at === passAtK.length - 1);
  return (
    <Card title="Pass@k">
      <div class="bars">
        {chosen.flatMap(({ k, value, tasks }) => [
          <span>
            k = {k}{' '}
            <span class="muted">{tasks < (passAtK[0]?.tasks ?? 0) && `over ${counted(tasks, 'Task')}`}</span>
          </span>,
          <Bar shares={{ good: value }} />,
          <span>{percent(value)}</span>,
        ])}
      </div>
    </Card>
  );
}
