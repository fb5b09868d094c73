import type { Cell, Rows } from '../../document.ts';
import { enforce } from './limits.ts';

const BLANK_ROW: readonly Cell[] = [];

/** Rows that are filled in any order, counting from 0. They end at their last value, and refuse to grow past the limits. */
export class Grid {
  readonly #rows: (Cell[] | undefined)[] = [];
  #cells = 0;
  #width = 0;

  get height(): number {
    return this.#rows.length;
  }

  get width(): number {
    return this.#width;
  }

  get(row: number, column: number): Cell {
    return this.#rows[row]?.[column] ?? null;
  }

  set(row: number, column: number, value: Cell): void {
    if (!(row >= 0 && column >= 0)) throw new Error('a cell has no proper address');
    const cell = value === '' ? null : value;
    if (cell === null && this.get(row, column) === null) return;
    enforce('rows', row + 1);
    while (this.#rows.length <= row) this.#rows.push(undefined);
    const cells = (this.#rows[row] ??= []);
    enforce('cells', (this.#cells += Math.max(0, column + 1 - cells.length)));
    while (cells.length < column) cells.push(null);
    cells[column] = cell;
    this.#width = Math.max(this.#width, cells.length);
  }

  toRows(): Rows {
    return this.#rows.map((cells) => cells ?? BLANK_ROW);
  }
}
