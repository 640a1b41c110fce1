import type { GridSelection } from "@glideapps/glide-data-grid";
import { t } from "../../ui/i18n";
import { Store } from "../kit/store";
import { clip, span } from "./address";
import { recallHeader, rememberHeader } from "./chosen-header";
import { carryOverKeys } from "./match-versions";
import type { CellMark } from "./note-marks";
import type { Touched } from "./operations";
import type { Range } from "./range";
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
import { rowValues, type Sheet, withHeader } from "./sheet";
import { type Criteria, guessedDateOrder, type Ranks, rankRows, viewOrder } from "./sort-filter";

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

/** An open table, and all that the user can do with it short of editing. */
export class Table extends Store<TableState> {
  /** The choice of header is remembered under `name`. */
  constructor(
    readonly name: string,
    loaded: Sheet,
  ) {
    const [sheet, criteria] = [recallHeader(name, loaded), { filter: "" }];
    const ranks = rankRows(sheet, criteria);
    super({ sheet, order: viewOrder(sheet, ranks), criteria, ranks, selection: nothing });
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

  select(selection: GridSelection): void {
    this.set({ selection, picked: undefined, problem: undefined });
  }

  /** Moves the cursor, as Enter, Tab and the arrow keys do after typing. */
  advance(right: number, down: number): void {
    const { x = 0, y = 0 } = this.active ?? {};
    const { sheet, order } = this.get();
    const within = (from: number, step: number, edge: number) =>
      Math.max(0, Math.min(from + step, Math.max(from, edge)));
    const next = { x: within(x, right, sheet.columns.length), y: within(y, down, order.length) };
    this.set({ selection: cellSelection(next.x, next.y), picked: undefined, reveal: next });
  }

  mark(marks: CellMark[]): void {
    this.set({ marks });
  }

  /** Selects ranges of the file, and shows those of their rows that are filtered out or hidden. */
  show(ranges: Range[]): void {
    const { criteria, order, sheet } = this.get();
    const visible = new Set(order);
    const inside = ranges.flatMap((range) => clip(range, sheet) ?? []);
    const unseen = inside.flatMap(({ top, bottom }) => span(top, bottom).filter((row) => !visible.has(row)));
    const showsHidden = criteria.showsHidden || unseen.some((row) => sheet.worksheet?.hiddenRows.has(row));
    if (unseen.length > 0) this.arrange({ ...criteria, filter: "", showsHidden });
    this.select(selectionOf(this.get(), inside));
    this.set({ reveal: this.active });
  }

  arrange(criteria: Criteria): void {
    const { sheet, order, selection, picked = { sheet, order, selection } } = this.get();
    const ranks = rankRows(sheet, criteria);
    const to = { sheet, order: viewOrder(sheet, ranks) };
    const reveal = { x: this.active?.x ?? 0, y: 0 };
    const guessed = guessedDateOrder(sheet, criteria);
    const problem = guessed && t.table.guessedOrder[guessed];
    this.set({ ...to, criteria, ranks, picked, selection: follow(picked, to, picked.selection), reveal, problem });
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

  /** Shows a later version of the file. The selection stays on its cells. */
  load(loaded: Sheet): void {
    const sheet = carryOverKeys(this.get().sheet, recallHeader(this.name, loaded));
    this.display(sheet, rankRows(sheet, this.get().criteria));
  }

  /** Makes a row the header, or with -1 none. The file stays as it is. */
  chooseHeader(row: number): void {
    this.display(withHeader(this.get().sheet, row), undefined);
  }

  protected display(sheet: Sheet, ranks: Ranks | undefined, byUser = false): void {
    const from = this.get();
    if (sheet.chosenHeader !== undefined || from.sheet.chosenHeader !== undefined) rememberHeader(this.name, sheet);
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
