import type { KernelChoice, NextInput } from "../../api/wire";
import type { NoteMark, SurfaceDocument } from "../contract";
import { type Direction, History } from "../kit/history";
import { byKey } from "../kit/keyed";
import { Store } from "../kit/store";
import { anchorPassage, findPassage, followCells } from "./anchors";
import { type Cell, type CellType, countOf, isKnown, newResult, type Result, rawOutputs } from "./cell";
import { NotebookFile } from "./file";
import type { Passage } from "./passage";
import { recallStale, rememberStale } from "./stale-outputs";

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
  /** The cells as the last undo or redo left them. */
  stepped?: readonly Cell[];
  /** A cell to scroll to, and whether it takes the keyboard. */
  reveal?: { key: number; focus: boolean };
  notes?: ReadonlyMap<number, readonly NoteMark[]>;
}

const flashTime = 2000;
/** Typing is one undo step until it pauses for this long. */
const typingPause = 1000;

/** An open notebook, and everything that the user can do to it. */
export class Notebook extends Store<NotebookState> {
  readonly history = new History<readonly Cell[]>();
  private typed?: { key: number; at: number; cells: readonly Cell[] };
  /** The result of each cell's latest run. A run is no step in the history, and outlasts an undo. */
  private readonly results = new Map<number, Result>();

  constructor(readonly document: SurfaceDocument) {
    const file = new NotebookFile(document.text);
    super({ file, cells: recallStale(document.path, file.cells), selected: new Set() });
  }

  get selectedIndexes(): number[] {
    const { cells, selected } = this.get();
    return cells.flatMap(({ key }, index) => (selected.has(key) ? index : []));
  }

  /** The user has typed in the open editor, and not left it yet. A cursor that only rests there is no edit. */
  get isTyping(): boolean {
    return this.typed !== undefined && this.typed.key === this.get().editing;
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
    if (this.indexOf(key) < 0) return;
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
    const { editing, cells } = this.get();
    if (editing === key || !cells.some((cell) => cell.key === key && isKnown(cell))) return;
    this.select(key);
    this.set({ editing: key });
  }

  type(key: number, source: string): void {
    const { cells } = this.get();
    const next = cells.map((cell) => (cell.key === key ? { ...cell, source } : cell));
    const { typed } = this;
    this.set({ selected: new Set([key]), passage: undefined });
    if (typed?.key === key && typed.cells === cells && Date.now() - typed.at < typingPause) this.display(next);
    else this.commit(next);
    this.typed = { key, at: Date.now(), cells: next };
    this.document.changed();
  }

  endTyping(): void {
    this.typed = undefined;
  }

  markNotes(notes: NotebookState["notes"]): void {
    this.set({ notes });
  }

  insert(side: "above" | "below"): void {
    const { file, cells, active } = this.get();
    const cell = file.newCell("code", "");
    const index = this.indexOf(active);
    const end = side === "above" ? 0 : cells.length;
    this.editCells(cells.toSpliced(index < 0 ? end : index + Number(side === "below"), 0, cell));
    this.edit(cell.key);
    this.reveal(true);
  }

  remove(): void {
    const { cells, selected } = this.get();
    const [first] = this.selectedIndexes;
    if (first === undefined) return;
    const rest = cells.filter(({ key }) => !selected.has(key));
    this.editCells(rest);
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
    this.editCells(moved);
  }

  retype(type: CellType): void {
    const { cells, selected } = this.get();
    const converts = (cell: Cell) => selected.has(cell.key) && isKnown(cell) && cell.type !== type;
    this.editCells(cells.map((cell) => (converts(cell) ? { ...cell, type } : cell)));
  }

  clearOutputs(indexes: number[]): void {
    const wanted = new Set(indexes);
    const clears = (cell: Cell, index: number) =>
      wanted.has(index) && (rawOutputs(cell).length > 0 || countOf(cell) !== null);
    const cleared = (cell: Cell) => ({ ...cell, result: newResult(cell.source, null, []) });
    this.editCells(this.get().cells.map((cell, index) => (clears(cell, index) ? cleared(cell) : cell)));
  }

  /** Gives cells the results of their runs, by key. Saving them is left to the caller. */
  showResults(results: ReadonlyMap<number, Result>): void {
    for (const [key, result] of results) this.results.set(key, result);
    const { cells: old, passage } = this.get();
    const cells = this.withResults(old);
    if (this.typed?.cells === old) this.typed.cells = cells;
    if (passage?.part === "output" && results.has(passage.key)) this.display(cells);
    else this.set({ cells });
  }

  /**
   * Puts in the code that a run of `source` has asked for, as `%load` does, unless it is there already. It goes into a new
   * cell if the one that it should replace has been edited since. Saving it is left to the caller.
   */
  placeInput(key: number, source: string, { text, replace }: NextInput): void {
    const { file, cells } = this.get();
    const index = this.indexOf(key);
    const cell = cells[index];
    if (!cell || (replace && cell.source === text)) return;
    if (replace && cell.source === source) this.commit(cells.with(index, { ...cell, source: text }));
    else if (cells[index + 1]?.source !== text) this.commit(cells.toSpliced(index + 1, 0, file.newCell("code", text)));
  }

  /** Writes the kernel that ran a notebook into its metadata, if that names none. Saving it is left to the caller. */
  recordKernel(choice: KernelChoice): void {
    const { file } = this.get();
    if (!file.declared.language && !file.declared.kernelName) this.set({ file: file.withKernel(choice) });
  }

  /** Writes the user's choice into the metadata. A Python that Jupyter has no name for leaves a Python notebook as it is. */
  declareKernel(choice: KernelChoice): void {
    const { file } = this.get();
    const { language, kernelName } = file.declared;
    const isDeclared = choice.kernelName
      ? choice.kernelName === kernelName?.toLowerCase()
      : choice.language === language?.toLowerCase();
    if (isDeclared) return;
    this.set({ file: file.withKernel(choice) });
    this.document.changed();
  }

  step(direction: Direction, focus: boolean): void {
    const { cells } = this.get();
    const earlier = this.history.step(direction, cells);
    if (!earlier) return;
    const restored = this.withResults(earlier);
    this.set({ stepped: restored });
    this.display(restored);
    this.document.changed();
    const kept = byKey(cells);
    const differs = (cell: Cell, other = kept.get(cell.key)) =>
      cell.source !== other?.source || cell.type !== other.type || cell.result !== other.result;
    const shifted = restored.find(({ key }, index) => key !== cells[index]?.key);
    const changed = restored.find((cell) => differs(cell)) ?? shifted ?? restored.at(-1);
    if (changed) this.select(changed.key);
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
    const { cells: old, selected, editing, passage } = this.get();
    const held = editing === undefined ? selected : new Set([...selected, editing]);
    const { cells, lost } = followCells(old, recallStale(this.document.path, file.cells), held, passage);
    this.history.clear();
    this.results.clear();
    this.set({ file });
    this.display(cells, new Set([...selected].filter((key) => !lost.has(key))));
  }

  private withResults(cells: readonly Cell[]): readonly Cell[] {
    return cells.map((cell) => {
      const result = this.results.get(cell.key);
      return result && result.serial > (cell.result?.serial ?? 0) ? { ...cell, result } : cell;
    });
  }

  private editCells(cells: readonly Cell[]): void {
    const old = this.get().cells;
    if (cells.length === old.length && cells.every((cell, index) => cell === old[index])) return;
    this.commit(cells);
    this.document.changed();
  }

  /** A passage that has changed takes the selection with it, which would otherwise widen to its whole cell. */
  private display(cells: readonly Cell[], selected = this.get().selected): void {
    const { passage: before, editing, cells: old } = this.get();
    const present = byKey(cells);
    const cell = before && selected.has(before.key) ? present.get(before.key) : undefined;
    const passage = before && cell && findPassage(cells, anchorPassage(old, before), cell);
    this.set({
      cells,
      selected: new Set(before && !passage ? [] : [...selected].filter((key) => present.has(key))),
      passage,
      editing: editing !== undefined && present.has(editing) ? editing : undefined,
    });
  }
}
