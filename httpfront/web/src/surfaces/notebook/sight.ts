import { excerpt } from "../../editing/excerpt";
import { conflict } from "../../editing/operations";
import { carry, type Entry } from "../../editing/seen";
import type { SeenLedger } from "../../surface/contract";
import type { Cell } from "./cell";

export function cellId(cells: readonly Cell[], index: number): string {
  return cells[index]?.id ?? `#${index + 1}`;
}

/** -1 if no cell has that id or number. */
export function cellIndex(cells: readonly Cell[], id: unknown): number {
  if (typeof id !== "string") return -1;
  if (!/^#[1-9]\d*$/.test(id)) return cells.findIndex((cell) => cell.id === id);
  const index = Number(id.slice(1)) - 1;
  return index < cells.length ? index : -1;
}

export function requireIndex(cells: readonly Cell[], id: unknown): number {
  const index = cellIndex(cells, id);
  if (index >= 0) return index;
  throw new Error(
    `there is no cell ${JSON.stringify(id)} among the notebook's ${cells.length}; use an id from surface_read, or "#1" for the first cell`,
  );
}

/**
 * What the agent has seen of a notebook: for each id the cell's content, and for each number which cell stood there.
 * A cell without an id is known by its content. A refusal gives the cell as it is, which then counts as seen.
 */
export class Sight {
  constructor(private readonly ledger: SeenLedger) {}

  show(cell: Cell, index: number): void {
    this.ledger.remember(...place(cell, index));
    if (cell.id) this.ledger.remember(cell.id, content(cell));
  }

  checkNumber(cell: Cell, index: number): void {
    if (!this.ledger.isStale(...place(cell, index))) return;
    this.refuse(cell, index, `cell #${index + 1} has been edited, or the cells reordered, since you saw it`);
  }

  checkContent(cell: Cell, index: number): void {
    if (!cell.id || !this.ledger.isStale(cell.id, content(cell))) return;
    this.refuse(cell, index, `the user has edited cell ${cell.id} since you saw it`);
  }

  /** Follows the agent's own call from `before` to `after`. */
  follow(before: readonly Cell[], after: readonly Cell[]): void {
    const places = new Map(after.map((cell, index) => [cell.key, place(cell, index)]));
    const moves = before.map((cell, index) => ({ from: place(cell, index), to: places.get(cell.key) }));
    carry(this.ledger, moves);
  }

  private refuse(cell: Cell, index: number, reason: string): never {
    this.show(cell, index);
    const source = JSON.stringify(excerpt(cell.source, 2400));
    throw conflict(
      `${reason}; retry only if your edit still fits. It is now a ${cell.type} cell with source ${source}`,
    );
  }
}

function place(cell: Cell, index: number): Entry {
  return [`#${index + 1}`, cell.id ?? content(cell)];
}

function content({ type, source }: Cell): string {
  return `${type}\n${source}`;
}
