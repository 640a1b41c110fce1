import type { GridSelection } from "@glideapps/glide-data-grid";
import { t } from "../../ui/i18n";
import type { SurfaceDocument } from "../contract";
import { type Direction, History } from "../kit/history";
import { Store } from "../kit/store";
import { clip, type Range, span } from "./address";
import { recallHeader, rememberHeader } from "./chosen-header";
import type { Separator } from "./csv";
import { deleteColumns, deleteRows, insertColumns, insertRows, writeCells } from "./edits";
import { carryOverKeys } from "./match-versions";
import type { CellMark } from "./note-marks";
import type { Touched } from "./operations";
import {
  cellSelection,
  fileRanges,
  fileRow,
  follow,
  keysOf,
  type Layout,
  nothing,
  rangesOfKeys,
  rectangles,
  selectionOf,
  trimmed,
} from "./selection";
import { parseSheet, rowValues, type Sheet, serializeSheet, withHeader } from "./sheet";
import { type Criteria, guessedDateOrder, type Ranks, rankRows, viewOrder } from "./sort-filter";
import type { Axis } from "./stale-edits";

export interface TableState extends Layout {
  criteria: Criteria;
  ranks?: Ranks;
  selection: GridSelection;
  /** The selection as it was before the view was sorted or filtered, with the cells that a filter now hides. */
  picked?: Layout & { selection: GridSelection };
  /** What is being typed into the active cell, the text that it started from, and whether typing replaced that. */
  typing?: { text: string; original: string; replacing: boolean };
  marks?: CellMark[];
  /** What the agent has just changed. */
  flash?: Touched;
  /** A cell of the view to scroll to. */
  reveal?: { x: number; y: number };
  /** Why the user's last edit was refused, or what their sort had to guess. */
  problem?: string;
}

const flashTime = 2000;

/** An open table, and everything that the user can do to it. */
export class Table extends Store<TableState> {
  readonly history = new History<Sheet>();
  private chosenSeparator?: Separator;

  constructor(private readonly document: SurfaceDocument) {
    const sheet = recallHeader(document.path, parseSheet(document.text, document.path));
    super({ sheet, order: viewOrder(sheet, undefined), criteria: { filter: "" }, selection: nothing });
  }

  /** What a message carries: the selected cells, even those that a filter has hidden since. */
  get pickedRanges(): Range[] {
    const { picked, sheet } = this.get();
    if (!picked || picked.selection.columns.length > 0) return this.ranges;
    const kept = rangesOfKeys(sheet, keysOf(picked.sheet, fileRanges(picked, picked.selection)));
    return kept.length > 0 ? kept : this.ranges;
  }

  /** The selected cells that the view shows. Edits go to these. */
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
    this.set({ selection, picked: undefined, problem: undefined });
  }

  mark(marks: CellMark[]): void {
    this.set({ marks });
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
    const { sheet, order, selection, picked = { sheet, order, selection } } = this.get();
    const ranks = rankRows(sheet, criteria);
    const to = { sheet, order: viewOrder(sheet, ranks) };
    const reveal = { x: this.active?.x ?? 0, y: 0 };
    const guessed = guessedDateOrder(sheet, criteria);
    const problem = guessed && t.table.guessedOrder[guessed];
    this.set({ ...to, criteria, ranks, picked, selection: follow(picked, to, picked.selection), reveal, problem });
  }

  startTyping(keepValue: boolean): void {
    const cell = this.get().selection.current?.cell;
    if (!cell) return;
    const original = this.valueAt(...cell);
    this.set({ typing: { text: keepValue ? original : "", original, replacing: !keepValue }, reveal: this.active });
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

  /** Moves the cursor, as Enter, Tab and the arrow keys do after typing. */
  advance(right: number, down: number): void {
    this.finishTyping();
    const { x = 0, y = 0 } = this.active ?? {};
    const { sheet, order } = this.get();
    const within = (from: number, step: number, edge: number) =>
      Math.max(0, Math.min(from + step, Math.max(from, edge)));
    const next = { x: within(x, right, sheet.columns.length), y: within(y, down, order.length) };
    this.set({ selection: cellSelection(next.x, next.y), picked: undefined, reveal: next });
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
    if (this.active) this.set({ selection: cellSelection(x, y), picked: undefined });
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
    this.set({ selection: cellSelection(active.x, active.y), picked: undefined });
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

  /** Makes the agent's `sheet` the next undo step. Saving it is left to the caller. */
  commit(sheet: Sheet, flash?: Touched): void {
    if (sheet === this.get().sheet) return;
    this.history.record(this.get().sheet);
    this.display(sheet);
    if (!flash) return;
    this.set({ flash });
    setTimeout(() => this.get().flash === flash && this.set({ flash: undefined }), flashTime);
  }

  reload(text: string): void {
    const { path } = this.document;
    const sheet = carryOverKeys(this.get().sheet, recallHeader(path, parseSheet(text, path, this.chosenSeparator)));
    this.history.clear();
    this.display(sheet, { ranks: rankRows(sheet, this.get().criteria) });
  }

  /** Reads the same bytes again, for a file whose separator was guessed wrongly. */
  readWith(separator: Separator): void {
    this.reporting(() => {
      const { path } = this.document;
      const sheet = recallHeader(path, parseSheet(serializeSheet(this.get().sheet), path, separator));
      this.chosenSeparator = separator;
      this.history.clear();
      this.set({ sheet, selection: nothing, picked: undefined });
      this.arrange({ filter: "" });
    });
  }

  /** Makes a row the header, or with -1 none. The file stays as it is. */
  chooseHeader(row: number): void {
    this.finishTyping();
    this.commit(withHeader(this.get().sheet, row));
  }

  private writeAt(x: number, y: number, lines: string[][]): void {
    const writes = lines.map((values, offset) => ({ row: fileRow(this.get(), y + offset), left: x, values }));
    this.edit((sheet) => writeCells(sheet, writes));
  }

  private edit(apply: (sheet: Sheet) => Sheet): void {
    this.reporting(() => {
      const { sheet } = this.get();
      const edited = apply(sheet);
      if (edited === sheet) return;
      this.history.record(sheet);
      this.display(edited, { byUser: true });
      this.document.changed();
    });
  }

  private reporting(action: () => void): void {
    try {
      action();
    } catch (error) {
      this.set({ problem: (error as Error).message });
    }
  }

  private display(sheet: Sheet, { ranks = this.get().ranks, byUser = false } = {}): void {
    const from = this.get();
    if (sheet.chosenHeader !== undefined || from.sheet.chosenHeader !== undefined)
      rememberHeader(this.document.path, sheet);
    // The header, and what is above it, is neither sorted nor filtered.
    if (sheet.chosenHeader !== from.sheet.chosenHeader) ranks = rankRows(sheet, from.criteria);
    const to = { sheet, order: viewOrder(sheet, ranks) };
    const typedIn = this.active && follow(from, to, cellSelection(this.active.x, this.active.y)).current;
    const lost = !typedIn && from.typing?.text !== from.typing?.original ? from.typing?.text : undefined;
    this.set({
      ...to,
      ranks,
      selection: follow(from, to, from.selection, byUser),
      picked: byUser ? undefined : from.picked,
      typing: typedIn && from.typing,
      problem: lost && t.table.typedCellGone(lost),
    });
  }
}
