import type { GridSelection } from "@glideapps/glide-data-grid";
import { type Direction, History } from "../../editing/history";
import { Store } from "../../editing/store";
import type { SurfaceDocument } from "../../surface/contract";
import { clip, type Range, span } from "./address";
import type { Separator } from "./csv";
import { deleteColumns, deleteRows, insertColumns, insertRows, writeCells } from "./edits";
import { type Criteria, type Ranks, rankRows, viewOrder } from "./lens";
import type { Touched } from "./operations";
import {
  cellSelection,
  fileRanges,
  fileRow,
  follow,
  type Layout,
  nothing,
  rectangles,
  selectionOf,
  trimmed,
} from "./selection";
import { parseSheet, rowValues, type Sheet, serializeSheet, succeed } from "./sheet";
import type { Axis } from "./sight";

export interface TableState extends Layout {
  criteria: Criteria;
  ranks?: Ranks;
  selection: GridSelection;
  /** What is being typed into the active cell, and the text that it started from. */
  typing?: { text: string; original: string };
  /** What the agent has just changed. */
  flash?: Touched;
  /** A cell of the view to scroll to. */
  reveal?: { x: number; y: number };
  /** Why the user's last edit was refused. */
  problem?: string;
}

const flashTime = 2000;

/** An open table, and everything that the user can do to it. */
export class Table extends Store<TableState> {
  readonly history = new History<Sheet>();
  private chosenSeparator?: Separator;

  constructor(private readonly document: SurfaceDocument) {
    const sheet = parseSheet(document.text, document.path);
    super({ sheet, order: viewOrder(sheet, undefined), criteria: { filter: "" }, selection: nothing });
  }

  get ranges(): Range[] {
    return fileRanges(this.get(), this.get().selection);
  }

  /** The top left of the selection, or the cell with the cursor, in the view. */
  get active(): { x: number; y: number } | undefined {
    const { selection } = this.get();
    const cell = selection.current?.cell;
    return cell ? { x: cell[0], y: cell[1] } : rectangles(this.get(), selection)[0];
  }

  valueAt(x: number, y: number): string {
    return rowValues(this.get().sheet, fileRow(this.get(), y))[x] ?? "";
  }

  select(selection: GridSelection): void {
    this.finishTyping();
    this.set({ selection, problem: undefined });
  }

  /** Selects ranges of the file, dropping a filter that would hide them. */
  show(ranges: Range[]): void {
    const { criteria, order, sheet } = this.get();
    const visible = new Set(order);
    const inside = ranges.flatMap((range) => clip(range, sheet) ?? []);
    if (inside.some(({ top, bottom }) => span(top, bottom).some((row) => !visible.has(row)))) {
      this.arrange({ ...criteria, filter: "" });
    }
    this.select(selectionOf(this.get(), inside));
    this.set({ reveal: this.active });
  }

  arrange(criteria: Criteria): void {
    this.finishTyping();
    const { sheet, selection } = this.get();
    const ranks = rankRows(sheet, criteria);
    // Selected rows would now be other rows, so only the column stays in hand, for the next sort.
    const kept = selection.current
      ? cellSelection(selection.current.cell[0], 0)
      : { ...nothing, columns: selection.columns };
    this.set({
      criteria,
      ranks,
      order: viewOrder(sheet, ranks),
      selection: kept,
      reveal: { x: this.active?.x ?? 0, y: 0 },
    });
  }

  startTyping(keepValue: boolean): void {
    const cell = this.get().selection.current?.cell;
    if (!cell) return;
    const original = this.valueAt(...cell);
    this.set({ typing: { text: keepValue ? original : "", original }, reveal: this.active });
  }

  type(text: string): void {
    const { typing } = this.get();
    // A text area reports every line break as LF.
    if (typing)
      this.set({
        typing: { ...typing, text: typing.original.includes("\r\n") ? text.replaceAll("\n", "\r\n") : text },
      });
  }

  cancelTyping(): void {
    this.set({ typing: undefined });
  }

  finishTyping(): void {
    const { typing } = this.get();
    const cell = this.active;
    if (!typing || !cell) return;
    this.cancelTyping();
    if (typing.text !== typing.original) this.writeAt(cell.x, cell.y, [[typing.text]]);
  }

  /** Moves the cursor, as Enter and Tab do after typing. */
  advance(right: number, down: number): void {
    this.finishTyping();
    const { x = 0, y = 0 } = this.active ?? {};
    const { sheet, order } = this.get();
    const within = (from: number, step: number, edge: number) =>
      Math.max(0, Math.min(from + step, Math.max(from, edge)));
    const next = { x: within(x, right, sheet.columns.length), y: within(y, down, order.length) };
    this.set({ selection: cellSelection(next.x, next.y), reveal: next });
  }

  /** The selected values as the view shows them: every selected row by every selected column. */
  copy(): string[][] {
    const state = this.get();
    const parts = rectangles(state, state.selection).map((rectangle) => trimmed(state, rectangle));
    const union = (numbers: number[]) => [...new Set(numbers)].sort((a, b) => a - b);
    const columns = union(parts.flatMap(({ x, width }) => span(x, x + width)));
    return union(parts.flatMap(({ y, height }) => span(y, y + height))).map((y) => {
      const values = rowValues(state.sheet, fileRow(state, y));
      const here = parts.filter((part) => y >= part.y && y < part.y + part.height);
      return columns.map((x) => (here.some((part) => x >= part.x && x < part.x + part.width) ? (values[x] ?? "") : ""));
    });
  }

  /** A single value fills the selection; more start at its top left corner. */
  paste(lines: string[][]): void {
    const corner = rectangles(this.get(), this.get().selection).at(-1);
    const [first] = lines;
    if (!corner || !first) return;
    if (lines.length === 1 && first.length === 1) this.fill(first[0] ?? "");
    else this.writeAt(corner.x, corner.y, lines);
  }

  fill(value: string): void {
    const writes = this.ranges.flatMap(({ top, left, bottom, right }) => {
      const values = span(left, right).map(() => value);
      return span(top, bottom).map((row) => ({ row, left, values }));
    });
    this.edit((sheet) => writeCells(sheet, writes));
  }

  insert(axis: Axis): void {
    this.finishTyping();
    const { sheet, order } = this.get();
    const { x, y } = this.active ?? { x: sheet.columns.length, y: order.length };
    if (axis === "columns") this.edit(() => insertColumns(sheet, Math.min(x, sheet.columns.length), 1));
    else this.edit(() => insertRows(sheet, order[y] ?? sheet.rows.length, 1));
    if (this.active) this.set({ selection: cellSelection(x, y) });
  }

  remove(axis: Axis): void {
    this.finishTyping();
    const { active } = this;
    const inside = this.ranges.flatMap((range) => clip(range, this.get().sheet) ?? []);
    const doomed = new Set(
      inside.flatMap((range) => (axis === "rows" ? span(range.top, range.bottom) : span(range.left, range.right))),
    );
    if (!active || doomed.size === 0) return;
    this.edit((sheet) => (axis === "rows" ? deleteRows : deleteColumns)(sheet, (index) => doomed.has(index)));
    this.set({ selection: cellSelection(active.x, active.y) });
  }

  step(direction: Direction): void {
    this.finishTyping();
    const { sheet } = this.get();
    const restored = this.history.step(direction, sheet);
    if (!restored) return;
    this.display(restored);
    this.document.changed();
    const row = restored.rows.findIndex((row, index) => row !== sheet.rows[index]);
    const y = this.get().order.indexOf(row);
    const replaced = rowValues(sheet, row);
    const x = rowValues(restored, row).findIndex((value, column) => value !== replaced[column]);
    if (y >= 0) this.set({ reveal: { x: Math.max(0, x), y } });
  }

  /** Makes `sheet` the next undo step. Saving it is left to the caller. */
  commit(sheet: Sheet, flash?: Touched): void {
    if (sheet === this.get().sheet) return;
    this.history.record(this.get().sheet);
    this.display(sheet);
    if (!flash) return;
    this.set({ flash });
    setTimeout(() => this.get().flash === flash && this.set({ flash: undefined }), flashTime);
  }

  reload(text: string): void {
    const sheet = succeed(this.get().sheet, parseSheet(text, this.document.path, this.chosenSeparator));
    this.history.clear();
    this.display(sheet, rankRows(sheet, this.get().criteria));
  }

  /** Reads the same bytes again, for a file whose separator was guessed wrongly. */
  readWith(separator: Separator): void {
    this.reporting(() => {
      const sheet = parseSheet(serializeSheet(this.get().sheet), this.document.path, separator);
      this.chosenSeparator = separator;
      this.history.clear();
      this.set({ sheet, selection: nothing });
      this.arrange({ filter: "" });
    });
  }

  private writeAt(x: number, y: number, lines: string[][]): void {
    const writes = lines.map((values, offset) => ({ row: fileRow(this.get(), y + offset), left: x, values }));
    this.edit((sheet) => writeCells(sheet, writes));
  }

  private edit(change: (sheet: Sheet) => Sheet): void {
    this.reporting(() => {
      const { sheet } = this.get();
      this.commit(change(sheet));
      if (this.get().sheet !== sheet) this.document.changed();
    });
  }

  private reporting(action: () => void): void {
    try {
      action();
    } catch (error) {
      this.set({ problem: (error as Error).message });
    }
  }

  private display(sheet: Sheet, ranks = this.get().ranks): void {
    const from = this.get();
    const to = { sheet, order: viewOrder(sheet, ranks) };
    const typedIn = this.active && follow(from, to, cellSelection(this.active.x, this.active.y)).current;
    this.set({
      ...to,
      ranks,
      selection: follow(from, to, from.selection),
      typing: typedIn && from.typing,
      problem: undefined,
    });
  }
}
