// Tasks by attempts. Only the lines in view exist, so its cost does not grow with the Eval.
import type { VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { EvalView } from '../../api/views.ts';
import type { Cell } from '../../results/grid.ts';
import { score } from '../format.ts';
import { useRoute, useWidth } from '../hooks.ts';
import { describe, lineOf, linesPerTask, moved, spotAt, type Shape, type Spot, type Task } from './cells.ts';

const LINE_PX = 28;
/** Cells widen to fill the line, and from `labelled` on have room for a figure. */
const CELL_PX = { least: 24, labelled: 44, most: 72 };
const MAX_LABEL_PX = 260;
const LINES = { inView: 20, spare: 6 };

const LEGEND: [Cell, string][] = [
  [1, 'Reward 1'],
  [0.5, 'Partial'],
  [0, 'Reward 0'],
  [{ fault: '' }, 'Fault'],
  ['Running', 'Under way'],
  ['Pending', 'Waiting'],
  ['Cancelled', 'Cancelled'],
];

/** By the Eval's UID, so that coming back from an attempt finds its cell again. */
const lastOpened = new Map<string, Spot>();

/** A reward fills its cell that far, so colour is never the only sign. */
function lookOf(cell: Cell): { class: string; style?: Record<string, number> } {
  if (typeof cell === 'number') return { class: 'cell Graded', style: { '--reward': cell } };
  return { class: `cell ${typeof cell === 'object' ? 'Failed' : cell}` };
}

function measured(width: number, tasks: Task[]): Shape & { labelPx: number; cellPx: number } {
  const attempts = tasks[0]?.cells.length ?? 1;
  const labelPx = Math.min(width / 2, MAX_LABEL_PX);
  const columns = Math.min(Math.max(Math.floor((width - labelPx) / CELL_PX.least), 1), attempts);
  const cellPx = Math.min(Math.floor((width - labelPx) / columns), CELL_PX.most);
  return { tasks: tasks.length, attempts, columns, labelPx, cellPx };
}

export function AttemptGrid({ evaluation, tasks }: { evaluation: EvalView; tasks: Task[] }): VNode {
  const { to } = useRoute();
  const viewport = useRef<HTMLDivElement>(null);
  const shape = measured(useWidth(viewport), tasks);
  const lines = shape.tasks * linesPerTask(shape);
  const [topLine, setTopLine] = useState(0);
  const [wanted, setCursor] = useState(lastOpened.get(evaluation.uid) ?? { task: 0, attempt: 0 });
  const cursor = { ...wanted, task: Math.min(wanted.task, shape.tasks - 1) };
  const cursorLine = lineOf(shape, cursor);

  function reveal(line: number): void {
    const { current } = viewport;
    const topPx = line * LINE_PX;
    if (current)
      current.scrollTop = Math.min(
        Math.max(current.scrollTop, topPx + LINE_PX - current.clientHeight),
        topPx,
      );
  }
  useLayoutEffect(() => reveal(cursorLine), [shape.columns]);

  const idOf = ({ task, attempt }: Spot): string => `cell-${task}-${attempt}`;

  function onKeyDown(event: KeyboardEvent): void {
    if (event.key === 'Enter') document.getElementById(idOf(cursor))?.click();
    const next = !event.altKey && !event.metaKey && moved(shape, cursor, event.key);
    if (!next) return;
    event.preventDefault();
    setCursor(next);
    reveal(lineOf(shape, next));
  }

  function cellAt(spot: Spot, task: string, cell: Cell): VNode {
    return (
      <a
        {...lookOf(cell)}
        {...({ role: 'gridcell' } as object)}
        id={idOf(spot)}
        href={to(['evals', evaluation.name, 'tasks', task, String(spot.attempt + 1)])}
        title={`${task}, attempt ${spot.attempt + 1}: ${describe(cell)}`}
        aria-label={`Attempt ${spot.attempt + 1}: ${describe(cell)}`}
        aria-selected={idOf(spot) === idOf(cursor)}
        tabIndex={-1}
        onClick={() => lastOpened.set(evaluation.uid, spot)}
      >
        {typeof cell === 'number' && shape.cellPx >= CELL_PX.labelled && score(cell)}
      </a>
    );
  }

  function lineAt(line: number): VNode {
    const { task, attempt: first } = spotAt(shape, line, 0);
    const { name, meanReward, cells }: Task = tasks[task] ?? { name: '', cells: [] };
    return (
      <div key={line} role="row" aria-rowindex={line + 1} style={{ top: `${line * LINE_PX}px` }}>
        <div role="rowheader" title={name} class={first > 0 && line > topLine ? 'repeated' : ''}>
          <span>{name}</span>
          <span class="muted">{score(meanReward)}</span>
        </div>
        {cells
          .slice(first, first + shape.columns)
          .map((cell, column) => cellAt({ task, attempt: first + column }, name, cell))}
      </div>
    );
  }

  const near = Array.from({ length: LINES.inView + 2 * LINES.spare }, (_, at) => topLine - LINES.spare + at);
  const shown = [...new Set([...near, cursorLine])].filter((line) => line >= 0 && line < lines);
  const sizes = { '--line': `${LINE_PX}px`, '--label': `${shape.labelPx}px`, '--cell': `${shape.cellPx}px` };
  return (
    <>
      <div
        ref={viewport}
        class="grid"
        style={{ ...sizes, maxHeight: `${LINES.inView * LINE_PX}px` }}
        role="grid"
        aria-label="Attempts. Arrow keys move, and Enter opens."
        aria-rowcount={lines}
        aria-activedescendant={idOf(cursor)}
        tabIndex={0}
        onKeyDown={onKeyDown}
        onScroll={({ currentTarget }) => setTopLine(Math.floor(currentTarget.scrollTop / LINE_PX))}
      >
        <div role="rowgroup" style={{ height: `${lines * LINE_PX}px` }}>
          {shown.sort((a, b) => a - b).map(lineAt)}
        </div>
      </div>
      <footer class="row legend muted">
        {LEGEND.map(([cell, meaning]) => (
          <span>
            <i {...lookOf(cell)} /> {meaning}
          </span>
        ))}
      </footer>
    </>
  );
}
