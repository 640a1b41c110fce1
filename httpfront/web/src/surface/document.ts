import { createStore } from "zustand";
import { hasStatus, readFile } from "../files/api";
import { fileName, type Project } from "../files/paths";
import type { Applied, Operation, SurfaceDocument, SurfaceSource, SurfaceView } from "./contract";
import { DiskFile, type Version } from "./disk";
import { Ledger } from "./ledger";
import { OperationError, reasonOf } from "./refusal";
import { whileRewriting } from "./selections";

export interface DocumentState {
  /** A broken document has no view, so nothing can be saved over its file. */
  phase: "loading" | "ready" | "broken";
  unsaved: boolean;
  /** Why it is broken, or not saved. A conflict or a deletion stops saving until the user has chosen. */
  problem?: Problem;
}

export type Problem =
  { kind: "conflict" | "deleted" | "not-utf8" } | { kind: "unreadable" | "save-failed"; reason: string };

/** A save follows a pause in the editing, but is not put off for ever by someone who never pauses. */
const pauseMs = 400;
const longestWaitMs = 5000;
const retryMs = (failures: number) => Math.min(500 * 2 ** failures, 15_000);

let opened = 0;

/**
 * A file with its view. Loading, saving and the agent's calls take turns, so each finds the others finished; only the
 * user's edits come at any time.
 */
export class OpenDocument implements SurfaceDocument {
  readonly state = createStore<DocumentState>(() => ({ phase: "loading", unsaved: false }));
  readonly disk: DiskFile;
  readonly seen = new Ledger(() => `${this.disk.project.sessionId} ${this.path}`);
  /** Tells this document from an earlier one on the same path. */
  readonly key = ++opened;
  text = "";
  view: SurfaceView | undefined;
  /** Changes whenever the view is reloaded or unmounted, which ends what can be undone. */
  readonly generation = createStore(() => 0);
  private readonly container = Promise.withResolvers<HTMLElement>();
  private turn: Promise<unknown> = this.container.promise;
  private edits = 0;
  private failures = 0;
  private saveBy: number | undefined;
  private saveTimer: number | undefined;
  private closed = false;

  constructor(
    project: Project,
    readonly path: string,
    readonly source: SurfaceSource,
  ) {
    this.disk = new DiskFile(project, path);
    void this.refresh();
  }

  /** Nothing loads until the panel has given the document a place. */
  attach(container: HTMLElement): void {
    this.container.resolve(container);
  }

  readonly changed = (): void => {
    if (!this.view?.serialize) return;
    this.edits++;
    this.update({ unsaved: true });
    this.saveBy ??= Date.now() + longestWaitMs;
    this.saveAfter(Math.min(pauseMs, this.saveBy - Date.now()));
  };

  async readLinked(path: string, maxBytes: number): Promise<Blob> {
    const folder = this.path.slice(0, -this.name.length);
    const stored = await readFile(this.disk.project, folder + path, "", maxBytes);
    return new Blob(stored ? [stored.bytes] : []);
  }

  /** Saves now what is unsaved. A failure shows in `state`. */
  flush(): Promise<void> {
    return this.inTurn(async () => {
      if (!this.state.getState().unsaved || this.awaitsChoice()) return;
      // Only a look at the disk tells a deleted file from a changed one.
      await this.save().catch((error) => (hasStatus(error, 409) ? this.followDisk() : undefined));
    });
  }

  /** Looks at the disk, unless `revision` is the one already shown. */
  refresh(revision?: string): Promise<void> {
    return this.inTurn(async () => {
      if (revision !== this.disk.base.revision || this.state.getState().problem) await this.followDisk();
    });
  }

  /** Ends a conflict or a deletion by saving what the view shows. */
  keepMine(): Promise<void> {
    return this.inTurn(async () => {
      await this.disk.rebase();
      await this.save().catch(() => {});
    });
  }

  /** Drops unsaved edits, or a broken file's error, and loads the file afresh. */
  takeTheirs(): Promise<void> {
    return this.inTurn(() => {
      this.unmount();
      this.disk.forget();
      this.update({ phase: "loading", unsaved: false, problem: undefined });
      return this.followDisk();
    });
  }

  /** Runs `use` once the view shows the file as it is now: the agent may just have changed it with another tool. */
  withView<T>(use: (view: SurfaceView) => T | Promise<T>): Promise<T> {
    return this.inTurn(async () => {
      await Promise.all([this.followDisk(), this.seen.sync()]);
      if (this.closed) throw new OperationError("not-open", `The user closed ${this.name}; call surface_open first.`);
      if (!this.view) throw new OperationError("refused", `${this.name} cannot be opened: ${this.trouble()}`);
      try {
        return await use(this.view);
      } finally {
        void this.seen.sync();
      }
    });
  }

  /** The agent's edit: on disk when this settles, or else taken back. */
  apply(operations: Operation[]): Promise<Applied> {
    return this.withView(async (view) => {
      if (!view.apply || !view.serialize) throw new OperationError("refused", `${this.name} is shown read-only.`);
      if (this.awaitsChoice()) throw new OperationError("conflict", `Nothing was changed: ${this.trouble()}`);
      const restoreLedger = this.seen.checkpoint();
      const applied = await view.apply(operations);
      try {
        await this.save();
        return applied;
      } catch (error) {
        const code = hasStatus(error, 409) ? "conflict" : this.disk.isUncertain ? "unknown" : "refused";
        await applied.undo();
        restoreLedger();
        if (this.disk.holds(view.serialize())) this.update({ unsaved: false, problem: undefined });
        await this.followDisk();
        throw new OperationError(code, `${this.name} was not saved, so the edit was taken back: ${reasonOf(error)}`);
      }
    });
  }

  close(): void {
    this.closed = true;
    clearTimeout(this.saveTimer);
    this.unmount();
    this.container.resolve(document.createElement("div"));
  }

  get name(): string {
    return fileName(this.path);
  }

  private inTurn<T>(task: () => Promise<T>): Promise<T> {
    const result = this.turn.then(() => whileRewriting(this.path, task));
    this.turn = result.catch(() => {});
    return result;
  }

  private async save(): Promise<void> {
    clearTimeout(this.saveTimer);
    this.saveBy = undefined;
    const edits = this.edits;
    try {
      const text = this.view?.serialize?.();
      if (text !== undefined) await this.disk.save(text);
      this.failures = 0;
      this.update({ unsaved: this.edits !== edits, problem: undefined });
    } catch (error) {
      const conflict = hasStatus(error, 409);
      const problem: Problem = conflict ? { kind: "conflict" } : { kind: "save-failed", reason: reasonOf(error) };
      this.update({ unsaved: true, problem });
      if (!conflict) this.saveAfter(retryMs(++this.failures));
      throw error;
    }
  }

  private saveAfter(ms: number): void {
    clearTimeout(this.saveTimer);
    if (!this.closed) this.saveTimer = setTimeout(() => this.flush(), ms);
  }

  private async followDisk(): Promise<void> {
    if (this.closed) return;
    const before = this.disk.base.text;
    let version: Version | null;
    try {
      version = await this.disk.changes(this.source.maxBytes);
    } catch (error) {
      return this.cannotRead(error);
    }
    if (version && this.state.getState().unsaved && ![before, version.text].includes(this.view?.serialize?.())) {
      this.update({ problem: { kind: "conflict" } });
    } else if (version) {
      await this.show(version);
    } else if (this.awaitsChoice()) {
      this.update({ problem: undefined });
      this.saveAfter(0);
    }
  }

  /** A view outlasts a file that is gone or out of reach, since it may hold the only copy. */
  private cannotRead(error: unknown): void {
    if (!this.view || (hasStatus(error, 413) && !this.state.getState().unsaved)) {
      this.disk.forget();
      this.break({ kind: "unreadable", reason: reasonOf(error) });
    } else if (hasStatus(error, 404)) {
      this.update({ problem: { kind: "deleted" } });
    }
  }

  private async show(version: Version): Promise<void> {
    this.disk.base = version;
    if (version.text === undefined) return this.break({ kind: "not-utf8" });
    this.text = version.text;
    this.generation.setState(this.generation.getState() + 1);
    this.update({ unsaved: false, problem: undefined });
    try {
      if (this.view?.reload) await this.view.reload(version.text);
      else await this.mount();
      this.update({ phase: "ready" });
    } catch (error) {
      this.break({ kind: "unreadable", reason: reasonOf(error) });
    }
  }

  private async mount(): Promise<void> {
    this.unmount();
    void this.seen.sync();
    const place = document.createElement("div");
    (await this.container.promise).replaceChildren(place);
    if (!this.closed) this.view = await this.source.mount(place, this);
    if (this.closed) this.unmount();
  }

  private unmount(): void {
    const view = this.view;
    this.view = undefined;
    this.generation.setState(this.generation.getState() + 1);
    try {
      view?.unmount();
    } catch (error) {
      reportError(error);
    }
  }

  private break(problem: Problem): void {
    this.unmount();
    this.update({ phase: "broken", unsaved: false, problem });
  }

  private awaitsChoice(): boolean {
    const kind = this.state.getState().problem?.kind;
    return kind === "conflict" || kind === "deleted";
  }

  /** The problem, for the model. */
  private trouble(): string {
    const { problem } = this.state.getState();
    if (problem && "reason" in problem) return problem.reason;
    if (problem?.kind === "not-utf8") return "it is not UTF-8 text.";
    const event = problem?.kind === "deleted" ? "was deleted from disk" : "changed on disk while it had unsaved edits";
    return `${this.name} ${event}. Ask the user to choose in the page which version to keep.`;
  }

  private update(change: Partial<DocumentState>): void {
    const state = this.state.getState();
    const next = { ...state, ...change };
    if (next.phase !== state.phase || next.unsaved !== state.unsaved || next.problem !== state.problem) {
      this.state.setState(next);
    }
  }
}
