import type { ReadValues } from "../contract";
import { excerpt } from "../kit/excerpt";
import { conflict } from "../kit/operations";
import { type Entry, moveReadValues } from "../kit/read-values";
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
 * Refuses the agent's edits to cells that the user has changed since it read them. It records the content for each
 * id, and the cell for each number. A cell without an id is known by its content. A refusal quotes the cell, which
 * then counts as read.
 */
export class StaleEditGuard {
  constructor(private readonly readValues: ReadValues) {}

  record(cell: Cell, index: number): void {
    this.readValues.remember(...place(cell, index));
    if (cell.id) this.readValues.remember(cell.id, content(cell));
  }

  checkNumber(cell: Cell, index: number): void {
    if (!this.readValues.isStale(...place(cell, index))) return;
    this.refuse(cell, index, `cell #${index + 1} has been edited, or the cells reordered, since you saw it`);
  }

  checkContent(cell: Cell, index: number): void {
    if (!cell.id || !this.readValues.isStale(cell.id, content(cell))) return;
    this.refuse(cell, index, `the user has edited cell ${cell.id} since you saw it`);
  }

  /** Updates the records after the agent's own call has changed `before` into `after`. */
  follow(before: readonly Cell[], after: readonly Cell[]): void {
    const places = new Map(after.map((cell, index) => [cell.key, place(cell, index)]));
    const moves = before.map((cell, index) => ({ from: place(cell, index), to: places.get(cell.key) }));
    moveReadValues(this.readValues, moves);
  }

  private refuse(cell: Cell, index: number, reason: string): never {
    this.record(cell, index);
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
