/** The sidecar's runs of a notebook's cells, and the cells that they belong to. */

import type { CellRun, CellToRun, KernelState } from "../../api/wire";
import { byKey } from "../kit/keyed";
import { anchorCell, type CellAnchor, findCell } from "./anchors";
import { type Cell, countOf, hasTag, newResult, type Result } from "./cell";
import type { Notebook } from "./notebook";

/** The sidecar stores this with outputs that no page has saved, so it is a format. */
export interface RunAnchor {
  version: 1;
  cell: CellAnchor;
  /** The execution count that the cell had. */
  count: number | null;
}

export type Progress = "queued" | "running";

interface Tracked extends Omit<CellRun, "kept"> {
  /** Its cell, unless that cannot be found. */
  key?: number;
}

const isPending = ({ status }: Tracked) => status === "queued" || status === "running";

export function findRunCell(cells: readonly Cell[], stored: unknown): Cell | undefined {
  const anchor = stored as RunAnchor | undefined;
  return anchor?.version === 1 ? findCell(cells, anchor.cell) : undefined;
}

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
      const anchor: RunAnchor = { version: 1, cell: anchorCell(cells, index), count: countOf(cell) };
      const runId = crypto.getRandomValues(new BigUint64Array(1)).join();
      this.planned.set(runId, cell.key);
      const cellId = cell.id ?? `${index} ${anchor.cell.content}`;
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
      return { ...run, outputs, key: old?.key ?? this.place(run) };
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

  private place(run: Tracked): number | undefined {
    const key = this.planned.get(run.runId);
    if (this.planned.delete(run.runId)) return key;
    const cell = findRunCell(this.notebook.get().cells, run.anchor);
    const expected = [null, run.count, (run.anchor as RunAnchor | undefined)?.count];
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
  }
}
