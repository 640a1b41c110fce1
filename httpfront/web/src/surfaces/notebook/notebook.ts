import { type Direction, History } from "../../editing/history";
import { byKey, inheritKeys } from "../../editing/keyed";
import { Store } from "../../editing/store";
import type { SurfaceDocument } from "../../surface/contract";
import type { Cell, CellType } from "./cell";
import type { Passage } from "./describe";
import { NotebookFile } from "./file";
import { recallStale, rememberStale } from "./stale";

/** Cells are named by key. */
export interface NotebookState {
  file: NotebookFile;
  cells: readonly Cell[];
  selected: ReadonlySet<number>;
  /** Where the keyboard is, and where a selection with Shift starts. */
  active?: number;
  anchor?: number;
  passage?: Passage;
  /** The cell whose editor has, or is to get, the keyboard. A Markdown cell shows its source only then. */
  editing?: number;
  /** The cells that the agent has just changed. */
  flash?: ReadonlySet<number>;
  /** A cell to scroll to, and whether it takes the keyboard. */
  reveal?: { key: number; focus: boolean };
}

const flashTime = 2000;
/** Typing is one undo step until it pauses for this long. */
const typingPause = 1000;

/** An open notebook, and everything that the user can do to it. */
export class Notebook extends Store<NotebookState> {
  readonly history = new History<readonly Cell[]>();
  private typed?: { key: number; at: number; cells: readonly Cell[] };

  constructor(readonly document: SurfaceDocument) {
    const file = new NotebookFile(document.text);
    super({ file, cells: recallStale(document.path, file.cells), selected: new Set() });
  }

  get selectedIndexes(): number[] {
    const { cells, selected } = this.get();
    return cells.flatMap(({ key }, index) => (selected.has(key) ? index : []));
  }

  indexOf(key: number | undefined): number {
    return this.get().cells.findIndex((cell) => cell.key === key);
  }

  serialize(): string {
    const { file, cells } = this.get();
    rememberStale(this.document.path, cells);
    return file.serialize(cells);
  }

  select(key: number, how: "only" | "toggle" | "extend" = "only"): void {
    const { cells, selected, anchor, editing } = this.get();
    let keys = [key];
    if (how === "toggle")
      keys = selected.has(key) ? [...selected].filter((other) => other !== key) : [...selected, key];
    const extending = how === "extend" && this.indexOf(anchor) >= 0;
    if (extending) {
      const [from, to] = [this.indexOf(anchor), this.indexOf(key)];
      keys = cells.slice(Math.min(from, to), Math.max(from, to) + 1).map((cell) => cell.key);
    }
    this.set({
      selected: new Set(keys),
      active: key,
      anchor: extending ? anchor : key,
      passage: undefined,
      editing: how === "only" && editing === key ? key : undefined,
    });
  }

  selectMany(keys: number[]): void {
    const active = keys[0] ?? this.get().active;
    this.set({ selected: new Set(keys), active, anchor: active, passage: undefined, editing: undefined });
  }

  /** Selects text within a cell; empty text leaves the whole cell selected. */
  selectPassage(passage: Passage): void {
    const { key, text } = passage;
    if (text) this.set({ selected: new Set([key]), active: key, anchor: key, passage });
    else if (this.get().passage?.key === key) this.set({ passage: undefined });
  }

  reveal(focus: boolean): void {
    const { active } = this.get();
    if (active !== undefined) this.set({ reveal: { key: active, focus } });
  }

  /** Moves the keyboard to the cell above or below. */
  walk(distance: number, extend = false): void {
    const { cells, active } = this.get();
    const cell = cells[Math.max(0, Math.min(cells.length - 1, this.indexOf(active) + distance))];
    if (!cell) return;
    this.set({ editing: undefined });
    this.select(cell.key, extend ? "extend" : "only");
    this.reveal(true);
  }

  edit(key: number): void {
    if (this.get().editing === key) return;
    this.select(key);
    this.set({ editing: key });
  }

  type(key: number, source: string): void {
    const { cells } = this.get();
    const next = cells.map((cell) => (cell.key === key ? { ...cell, source } : cell));
    const { typed } = this;
    if (typed?.key === key && typed.cells === cells && Date.now() - typed.at < typingPause) this.display(next);
    else this.commit(next);
    this.typed = { key, at: Date.now(), cells: next };
    this.document.changed();
  }

  insert(side: "above" | "below"): void {
    const { file, cells, active } = this.get();
    const cell = file.newCell("code", "");
    const index = this.indexOf(active);
    const end = side === "above" ? 0 : cells.length;
    this.change(cells.toSpliced(index < 0 ? end : index + Number(side === "below"), 0, cell));
    this.edit(cell.key);
    this.reveal(true);
  }

  remove(): void {
    const { cells, selected } = this.get();
    const [first = 0] = this.selectedIndexes;
    const rest = cells.filter(({ key }) => !selected.has(key));
    this.change(rest);
    const next = rest[first] ?? rest.at(-1);
    if (next) this.select(next.key);
    this.reveal(true);
  }

  /** Each selected cell changes places with the unselected one beside it. */
  move(distance: 1 | -1): void {
    const { cells, selected } = this.get();
    const moved = [...cells];
    for (const index of distance < 0 ? this.selectedIndexes : this.selectedIndexes.reverse()) {
      const [cell, other] = [moved[index], moved[index + distance]];
      if (cell && other && !selected.has(other.key)) [moved[index], moved[index + distance]] = [other, cell];
    }
    this.change(moved);
  }

  retype(type: CellType): void {
    const { cells, selected } = this.get();
    this.change(cells.map((cell) => (selected.has(cell.key) && cell.type !== type ? { ...cell, type } : cell)));
  }

  step(direction: Direction, focus: boolean): void {
    const { cells } = this.get();
    const restored = this.history.step(direction, cells);
    if (!restored) return;
    this.display(restored);
    this.document.changed();
    const kept = new Set(cells);
    const shifted = restored.find((cell, index) => cell !== cells[index]);
    const changed = restored.find((cell) => !kept.has(cell)) ?? shifted ?? restored.at(-1);
    if (changed && changed.key !== this.get().editing) this.select(changed.key);
    this.reveal(focus);
  }

  /** Makes `cells` the next undo step. Saving them is left to the caller. */
  commit(cells: readonly Cell[], flash?: ReadonlySet<number>): void {
    this.history.record(this.get().cells);
    this.display(cells);
    if (!flash) return;
    this.set({ flash });
    setTimeout(() => this.get().flash === flash && this.set({ flash: undefined }), flashTime);
  }

  reload(text: string): void {
    const file = new NotebookFile(text);
    const cells = inheritKeys(
      this.get().cells,
      recallStale(this.document.path, file.cells),
      ({ id, source }) => id ?? source,
    );
    this.history.clear();
    this.set({ file });
    this.display(cells);
  }

  private change(cells: readonly Cell[]): void {
    const old = this.get().cells;
    if (cells.length === old.length && cells.every((cell, index) => cell === old[index])) return;
    this.commit(cells);
    this.document.changed();
  }

  private display(cells: readonly Cell[]): void {
    const { selected, passage, cells: old } = this.get();
    const present = byKey(cells);
    const intact = passage && present.get(passage.key)?.source === old[this.indexOf(passage.key)]?.source;
    this.set({
      cells,
      selected: new Set([...selected].filter((key) => present.has(key))),
      passage: intact ? passage : undefined,
    });
  }
}
