/** The sidecar's runs of a notebook's cells, and the cells that they belong to. */

import type { CellRun, CellToRun, KernelState } from "../../api/wire";
import { byKey } from "../kit/keyed";
import { anchorCell, contentDigest, findCell } from "./anchors";
import { type Cell, countOf, hasTag, newResult, type Result } from "./cell";
import type { Notebook } from "./notebook";
import { anchorRun, findRunCell, type RunAnchor, readAnchor } from "./run-anchor";

export type Progress = "queued" | "running";

interface Tracked extends Omit<CellRun, "kept"> {
  /** Its cell, unless that cannot be found. */
  key?: number;
  /** Its `nextInput` has been put into the cells that the view shows now. */
  inputPlaced?: boolean;
}

const isPending = ({ status }: Tracked) => status === "queued" || status === "running";

/** Shows each run's outputs in its cell, until they are in the file. */
export class Runs {
  /** In the order asked. */
  private tracked = new Map<string, Tracked>();
  /** The cells of the runs that were asked for in this view, by run id, until the sidecar has named them. */
  private readonly planned = new Map<string, number>();

  constructor(private readonly notebook: Notebook) {}

  /** Some run is over, and its outputs are not in the file. */
  get hasUnsaved(): boolean {
    return [...this.tracked.values()].some((run) => !isPending(run));
  }

  /** Set if the outputs that are still to be saved are all from the agent's runs. */
  get unsavedAuthor(): string | undefined {
    const authors = [...this.tracked.values()].filter((run) => !isPending(run)).map(({ author }) => author);
    return authors.every(Boolean) ? authors[0] : undefined;
  }

  /** By cell. */
  get progress(): Map<number, Progress> {
    const progress = new Map<number, Progress>();
    for (const { key, status } of [...this.tracked.values()].reverse()) {
      if (key !== undefined && (status === "queued" || status === "running")) progress.set(key, status);
    }
    return progress;
  }

  keyOf(runId: string): number | undefined {
    return this.tracked.get(runId)?.key;
  }

  /** What the sidecar needs to run the cells at these indexes. Only code runs, and only if it is not blank. */
  plan(indexes: number[]): CellToRun[] {
    const { cells } = this.notebook.get();
    return indexes.flatMap((index) => {
      const cell = cells[index];
      if (cell?.type !== "code" || !cell.source.trim()) return [];
      const anchor = anchorRun(cells, index);
      const runId = crypto.getRandomValues(new BigUint64Array(1)).join();
      this.planned.set(runId, cell.key);
      const cellId = cell.id ?? `${index} ${contentDigest(cell)}`;
      return { runId, cellId, source: cell.source, anchor, mayFail: hasTag(cell, "raises-exception") };
    });
  }

  receive({ reset, runs }: KernelState): void {
    const known = this.tracked;
    if (reset) this.tracked = new Map();
    // A run that this view first hears of as saved comes with the file.
    const news = runs.filter(({ runId, saved }) => !saved || known.has(runId) || this.planned.has(runId));
    const changed = news.map(({ kept, ...run }): Tracked => {
      const old = known.get(run.runId);
      const outputs = [...(old?.outputs.slice(0, kept) ?? []), ...run.outputs];
      return { ...run, outputs, key: old?.key ?? this.place(run), inputPlaced: old?.inputPlaced };
    });
    for (const run of changed) {
      if (run.saved || run.status === "dropped") this.tracked.delete(run.runId);
      else this.tracked.set(run.runId, run);
    }
    this.show(changed);
  }

  /** Call after the notebook has loaded other text, with the cells that it had. */
  followReload(old: readonly Cell[]): void {
    const { cells } = this.notebook.get();
    const present = byKey(cells);
    for (const run of this.tracked.values()) {
      run.inputPlaced = false;
      const index = old.findIndex(({ key }) => key === run.key);
      if (index < 0) {
        run.key = this.place(run);
        continue;
      }
      // A cell without an id that was edited on disk keeps its key, by its place.
      const heir = present.get(run.key ?? -1);
      run.key = (findCell(cells, anchorCell(old, index)) ?? (heir?.id ? undefined : heir))?.key;
    }
    this.show([...this.tracked.values()]);
  }

  /**
   * New anchors for the runs whose cells have been edited or moved, by run id. That of a deleted cell is null, so that
   * its outputs do not go to a cell which takes its place.
   */
  movedAnchors(): Record<string, RunAnchor | null> {
    const { cells } = this.notebook.get();
    const indexes = new Map(cells.map(({ key }, index) => [key, index]));
    const moved: Record<string, RunAnchor | null> = {};
    for (const { runId, key, anchor } of this.tracked.values()) {
      if (key === undefined) continue;
      const [index, old] = [indexes.get(key), readAnchor(anchor)];
      if (old?.cell.id && old.cell.id === cells[index ?? -1]?.id) continue;
      const now = index === undefined ? null : anchorRun(cells, index, old?.count);
      if (JSON.stringify(now) !== JSON.stringify(old ?? null)) moved[runId] = now;
    }
    return moved;
  }

  /** Call once the sidecar has these anchors. */
  setAnchors(anchors: Record<string, RunAnchor | null>): void {
    for (const run of this.tracked.values()) if (run.runId in anchors) run.anchor = anchors[run.runId];
  }

  private place(run: Tracked): number | undefined {
    const key = this.planned.get(run.runId);
    if (this.planned.delete(run.runId)) return key;
    const cell = findRunCell(this.notebook.get().cells, run.anchor);
    const expected = [null, run.count, readAnchor(run.anchor)?.count];
    const ranElsewhere = cell && run.fileIsNewer && !expected.includes(countOf(cell));
    return ranElsewhere ? undefined : cell?.key;
  }

  private show(runs: Tracked[]): void {
    const results = new Map<number, Result>();
    for (const { key, status, source, count = null, outputs } of runs) {
      if (key !== undefined && status !== "queued" && status !== "dropped")
        results.set(key, newResult(source, count, outputs));
    }
    if (results.size > 0) this.notebook.showResults(results);
    for (const run of runs) {
      if (!run.nextInput || run.key === undefined || run.inputPlaced) continue;
      run.inputPlaced = true;
      this.notebook.placeInput(run.key, run.source, run.nextInput);
    }
  }
}
