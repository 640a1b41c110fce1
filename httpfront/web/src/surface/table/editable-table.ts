import type { GridSelection } from "@glideapps/glide-data-grid";
import type { SurfaceDocument } from "../contract";
import { type Direction, History } from "../kit/history";
import { clip, span } from "./address";
import type { Separator } from "./csv";
import { DelimitedTable } from "./delimited-table";
import { deleteColumns, deleteRows, insertColumns, insertRows, writeCells } from "./edits";
import type { Touched } from "./operations";
import { cellSelection, fileRow, rectangles } from "./selection";
import { rowValues, type Sheet, withHeader } from "./sheet";
import type { Criteria } from "./sort-filter";
import type { Axis } from "./stale-edits";

const flashTime = 2000;

/** A table of delimited text, which the user and the agent can edit. */
export class EditableTable extends DelimitedTable {
  readonly history = new History<Sheet>();

  constructor(private readonly document: SurfaceDocument) {
    super(document.path, document.text);
  }

  override select(selection: GridSelection): void {
    this.finishTyping();
    super.select(selection);
  }

  override arrange(criteria: Criteria): void {
    this.finishTyping();
    super.arrange(criteria);
  }

  startTyping(keepValue: boolean): void {
    const cell = this.get().selection.current?.cell;
    if (!cell) return;
    const original = rowValues(this.get().sheet, fileRow(this.get(), cell[1]))[cell[0]] ?? "";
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

  override advance(right: number, down: number): void {
    this.finishTyping();
    super.advance(right, down);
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
    this.display(restored, this.get().ranks);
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
    this.display(sheet, this.get().ranks);
    if (!flash) return;
    this.set({ flash });
    setTimeout(() => this.get().flash === flash && this.set({ flash: undefined }), flashTime);
  }

  override reload(text: string): void {
    super.reload(text);
    this.history.clear();
  }

  override readWith(separator: Separator): boolean {
    const isRead = super.readWith(separator);
    if (isRead) this.history.clear();
    return isRead;
  }

  /** The choice is a step that can be undone. */
  override chooseHeader(row: number): void {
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
      this.display(edited, this.get().ranks, true);
      this.document.changed();
    });
  }
}
