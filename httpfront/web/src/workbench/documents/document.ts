import { createStore } from "zustand";
import type {
  Applied,
  Operation,
  ProjectFile,
  SurfaceDocument,
  SurfaceSource,
  SurfaceView,
} from "../../surface/contract";
import { translated } from "../../ui/explain";
import { type Authorship, chooseEncoding, hasStatus, openFile, readFile } from "../files/api";
import { isAddress, type Project } from "../files/paths";
import { whileRewriting } from "../selection/selections";
import { dropBackup, readBackup, storeBackup } from "./backup";
import { DiskFile, type Version } from "./disk";
import { EditInProgress } from "./editing";
import { OperationError, reasonOf } from "./operation-error";
import { describeProblem, type Problem } from "./problem";
import { ReadValueStore } from "./read-values";
import { type Direction, ReloadHistory } from "./reloads";
import { documentName, passOn } from "./sources";

export interface DocumentState {
  /** A broken document has no view, so nothing can be saved over its file. */
  phase: "loading" | "ready" | "broken";
  /** The view has changes that the file lacks. `OpenDocument.hasUnsavedWork` also counts an edit in progress. */
  unsaved: boolean;
  /** Why it is broken, or not saved. A conflict or a deletion stops saving until the user has chosen. */
  problem?: Problem;
}

/** A call of the agent's. */
export interface Caller {
  sessionId?: string;
  /** What the saves for it must name. */
  author?: string;
}

interface Unsaved {
  text: string;
  by: Authorship;
}

/** A save follows a pause in the editing, but is not put off for ever by someone who never pauses. */
const pauseMs = 400;
const longestWaitMs = 5000;
const retryMs = (failures: number) => Math.min(500 * 2 ** failures, 15_000);

const shownReason = (error: unknown) => translated(Object(error).code, reasonOf(error));

let opened = 0;

/**
 * A file with its view. Loads, saves and the agent's calls run one at a time. Only the user's edits can happen
 * at any moment.
 */
export class OpenDocument implements SurfaceDocument {
  readonly state = createStore<DocumentState>(() => ({ phase: "loading", unsaved: false }));
  readonly disk: DiskFile;
  readonly seen = new ReadValueStore(() => ({ sessionId: this.caller.sessionId ?? this.sessionId, path: this.path }));
  readonly edit = new EditInProgress(() => this.view);
  readonly reloads = new ReloadHistory();
  /** Tells this document from an earlier one on the same path. */
  readonly key = ++opened;
  text = "";
  view: SurfaceView | undefined;
  /** Changes whenever the view is reloaded or unmounted, which ends what can be undone. */
  readonly generation = createStore(() => 0);
  private container: HTMLElement | undefined;
  private readonly attached = Promise.withResolvers<void>();
  private lastTask: Promise<unknown> = this.attached.promise;
  /** The call that is using the view now, if any. Its session need not be the one on screen. */
  private caller: Caller = {};
  private edits = 0;
  /** The edit in progress has changed the document. That work stays the user's to keep, though it has been autosaved. */
  private changedMidEdit = false;
  private failures = 0;
  private saveBy: number | undefined;
  private saveTimer: number | undefined;
  private closed = false;

  constructor(
    project: Project,
    readonly path: string,
    readonly source: SurfaceSource,
  ) {
    this.disk = new DiskFile(project, path, source.content !== "bytes", source.embedding?.(path));
    this.edit.state.subscribe((active) => active || this.editEnded());
    void this.enqueue(() => this.load());
  }

  /** True while the user is partway through an edit, such as a stroke or a half-typed cell. */
  get isEditing(): boolean {
    return this.edit.isActive;
  }

  get hasUnsavedWork(): boolean {
    return this.state.getState().unsaved || this.isEditing;
  }

  get sessionId(): string {
    return this.disk.project.sessionId;
  }

  get bytes(): Blob | undefined {
    return this.disk.base.bytes;
  }

  get isAttached(): boolean {
    return this.container !== undefined;
  }

  /** Nothing loads until the document has a container. A later call moves the view. */
  attach(container: HTMLElement): void {
    if (this.container && this.container !== container) container.replaceChildren(...this.container.childNodes);
    this.container = container;
    this.attached.resolve();
  }

  readonly changed = (): void => {
    if (!this.view?.serialize) return;
    this.edits++;
    if (this.edit.check()) this.changedMidEdit = true;
    this.update({ unsaved: true });
    this.saveBy ??= Date.now() + longestWaitMs;
    this.saveAfter(Math.min(pauseMs, this.saveBy - Date.now()));
  };

  save(author?: string): Promise<void> {
    return this.withView(async (view) => {
      if (this.awaitsChoice()) throw new OperationError("conflict", this.trouble());
      // A save that has any of the user's work in it is the user's, so that no undo takes that back.
      if (this.state.getState().unsaved || !view.serialize) return this.write();
      await this.disk.save(view.serialize(), { author }).catch((error) => {
        // After a 409 the view is reloaded, and its owner saves again. Other failures are shown and retried.
        if (!hasStatus(error, 409)) this.changed();
        throw error;
      });
    });
  }

  async readLinked(path: string, maxBytes: number): Promise<Blob> {
    const folder = this.path.slice(0, -this.name.length);
    const stored = await readFile(this.disk.project, folder + path, "", maxBytes);
    return new Blob(stored ? [stored.bytes] : []);
  }

  openFile(path: string): Promise<ProjectFile> {
    return openFile(this.disk.project, path, { author: this.caller.author });
  }

  /** Saves now what is unsaved. A failure shows in `state`. */
  flush(): Promise<void> {
    return this.enqueue(async () => {
      if (!this.state.getState().unsaved || this.awaitsChoice()) return;
      // Only a look at the disk tells a deleted file from a changed one.
      await this.write().catch((error) => (hasStatus(error, 409) ? this.followDisk() : undefined));
    });
  }

  /** Looks at the disk, unless `revision` is the one already shown. */
  refresh(revision?: string): Promise<void> {
    return this.enqueue(async () => {
      if (revision !== this.disk.base.revision || this.state.getState().problem) await this.followDisk();
    });
  }

  /** Ends a conflict or a deletion by saving what the view shows. */
  keepMine(): Promise<void> {
    return this.enqueue(async () => {
      this.edit.commit();
      await this.disk.rebase();
      await this.write().catch(() => {});
    });
  }

  /** Loads the file afresh, in place of unsaved edits or a broken file's error. */
  takeTheirs(): Promise<void> {
    return this.enqueue(() => {
      this.edit.commit();
      this.recordReload();
      return this.loadAfresh();
    });
  }

  /** Reads the file again in an encoding, by its WHATWG label. The choice is remembered. */
  readAs(encoding: string): Promise<void> {
    return this.enqueue(async () => {
      this.edit.commit();
      if (this.state.getState().unsaved) await this.write();
      await chooseEncoding(this.disk.project, this.path, encoding);
      await this.loadAfresh();
    });
  }

  /** Undoes or redoes a reload from disk, by showing and saving the text that it replaced. */
  stepReload(direction: Direction): Promise<void> {
    return this.enqueue(async () => {
      this.edit.commit();
      const shown = this.shownText();
      const text = this.reloads.step(direction, shown);
      if (text === undefined) return;
      // A file that could not be read cannot be brought back either, so the user is asked before it is saved over.
      if (shown === undefined) this.disk.forget();
      await this.showUnsaved(text);
    });
  }

  /** Leaves what is unsaved for the page that follows this one in the tab. */
  backUp(): void {
    const text = this.view?.serialize?.();
    const { revision, encoding } = this.disk.base;
    if (text !== undefined) storeBackup(this.path, { text, revision, encoding });
  }

  /**
   * Runs `use` once the view shows the file as it is now: the agent may just have changed it with another tool.
   * What the view records in `seen` meanwhile counts for `sessionId`, by default the session on screen.
   */
  withView<T>(use: (view: SurfaceView) => T | Promise<T>, sessionId?: string): Promise<T> {
    return this.withCaller({ sessionId }, use);
  }

  /** The agent's edit: on disk when this settles, or else taken back. */
  apply(operations: Operation[], caller: Caller = {}): Promise<Applied> {
    return this.withCaller(caller, async (view) => {
      if (!view.apply || !view.serialize) throw new OperationError("refused", `${this.name} is shown read-only.`);
      if (this.awaitsChoice()) throw new OperationError("conflict", `Nothing was changed: ${this.trouble()}`);
      const by = { author: caller.author };
      const restoreReadValues = this.seen.checkpoint();
      // If the view writes the file differently, that is saved first, so that the edit's own lines can be told apart.
      const earlier = this.unsavedWork() ?? { text: view.serialize(), by };
      const applied = await view.apply(operations);
      try {
        await this.write(by, earlier);
        return applied;
      } catch (error) {
        const code = hasStatus(error, 409) ? "conflict" : this.disk.isUncertain ? "unknown" : "refused";
        await applied.undo();
        restoreReadValues();
        if (this.disk.holds(view.serialize())) this.update({ unsaved: false, problem: undefined });
        await this.followDisk();
        throw new OperationError(code, `${this.name} was not saved, so the edit was taken back: ${reasonOf(error)}`);
      }
    });
  }

  /** Saves the view's own undo of an edit, if `findUndo` still has one once the view is current. Says whether it had. */
  takeBack(author: string | undefined, findUndo: () => Applied["undo"] | undefined): Promise<boolean> {
    return this.withView(async () => {
      if (this.awaitsChoice()) throw new OperationError("conflict", this.trouble());
      const [undo, earlier] = [findUndo(), this.unsavedWork()];
      if (!undo) return false;
      await undo();
      await this.write({ undoes: author }, earlier);
      return true;
    });
  }

  close(): void {
    this.closed = true;
    dropBackup(this.path);
    clearTimeout(this.saveTimer);
    this.unmount();
    this.attached.resolve();
  }

  get name(): string {
    return documentName(this.path, this.source);
  }

  private withCaller<T>(caller: Caller, use: (view: SurfaceView) => T | Promise<T>): Promise<T> {
    return this.enqueue(async () => {
      await this.followDisk();
      this.caller = caller;
      try {
        if (caller.sessionId) await this.seen.sync();
        if (this.closed) throw new OperationError("not-open", `The user closed ${this.name}; call surface_open first.`);
        if (!this.view) throw new OperationError("refused", `${this.name} cannot be opened: ${this.trouble()}`);
        return await use(this.view);
      } finally {
        this.seen.flush();
        this.caller = {};
      }
    });
  }

  private enqueue<T>(task: () => Promise<T>): Promise<T> {
    const result = this.lastTask.then(() => whileRewriting(this.path, task));
    this.lastTask = result.catch(() => {});
    return result;
  }

  private async load(): Promise<void> {
    const backup = readBackup(this.path);
    if (!backup || this.closed) return this.followDisk();
    this.disk.base = { ...backup, text: undefined };
    await this.showUnsaved(backup.text);
  }

  private loadAfresh(): Promise<void> {
    this.unmount();
    this.disk.forget();
    this.update({ phase: "loading", unsaved: false, problem: undefined });
    return this.followDisk();
  }

  private editEnded(): void {
    // If the edit changed nothing, the file can be reloaded after all.
    if (this.state.getState().problem?.kind === "conflict") void this.refresh();
    else this.changedMidEdit = false;
  }

  /** `earlier` is what the view held before the change that `by` has made. It is saved first. */
  private async write(by?: Authorship, earlier?: Unsaved): Promise<void> {
    clearTimeout(this.saveTimer);
    this.saveBy = undefined;
    const edits = this.edits;
    try {
      const text = this.view?.serialize?.();
      if (earlier) await this.disk.save(earlier.text, earlier.by);
      if (text !== undefined) await this.disk.save(text, by);
      this.failures = 0;
      this.changedMidEdit &&= this.isEditing;
      this.update({ unsaved: this.edits !== edits, problem: undefined });
    } catch (error) {
      const conflict = hasStatus(error, 409);
      const problem: Problem = conflict ? { kind: "conflict" } : { kind: "save-failed", reason: shownReason(error) };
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
    if (this.source.content === "none" || isAddress(this.path)) return this.view ? undefined : this.showText("");
    let version: Version | null;
    try {
      version = await this.disk.changes(this.source.maxBytes);
    } catch (error) {
      return this.cannotRead(error);
    }
    if (version && this.wouldLoseWork(version)) {
      this.update({ unsaved: this.state.getState().unsaved || this.changedMidEdit, problem: { kind: "conflict" } });
    } else if (version) {
      await this.show(version);
    } else if (this.awaitsChoice()) {
      this.update({ problem: undefined });
      this.saveAfter(0);
    }
  }

  private wouldLoseWork(version: Version): boolean {
    if (this.edit.check()) return true;
    if (!this.state.getState().unsaved) return false;
    const shown = this.view?.serialize?.();
    return shown !== version.text && (shown !== this.disk.base.text || this.changedMidEdit);
  }

  /** The view stays mounted when its file is deleted or unreachable, since it may hold the only copy. */
  private cannotRead(error: unknown): void {
    if (!this.view || (hasStatus(error, 413) && !this.hasUnsavedWork)) {
      this.recordReload();
      this.disk.forget();
      this.break({ kind: "unreadable", reason: shownReason(error) });
    } else if (hasStatus(error, 404)) {
      this.update({ problem: { kind: "deleted" } });
    }
  }

  private async show(version: Version): Promise<void> {
    this.recordReload(version);
    this.disk.base = version;
    if (version.text !== undefined || this.source.content === "bytes") return this.showText(version.text ?? "");
    this.break({ kind: "not-utf8" });
    if (this.source.embedding?.(this.path)) passOn(this.path, this.source);
  }

  /** Shows a text that the file does not hold, as if the user had just typed it. */
  private async showUnsaved(text: string): Promise<void> {
    await this.showText(text);
    this.changed();
    await this.followDisk();
  }

  private async showText(text: string): Promise<void> {
    this.text = text;
    this.changedMidEdit = false;
    this.generation.setState(this.generation.getState() + 1);
    this.update({ unsaved: false, problem: undefined });
    try {
      if (this.view?.reload) await this.view.reload(text);
      else await this.mount();
      this.update({ phase: "ready" });
    } catch (error) {
      this.break({ kind: "unreadable", reason: reasonOf(error) });
    }
  }

  /** Keeps what the view shows, before `version` replaces it. A read-only view holds no work, and saves nothing. */
  private recordReload(version?: Version): void {
    const shown = this.view?.serialize && this.shownText();
    if (shown !== undefined && shown !== version?.text) this.reloads.record(shown);
  }

  private unsavedWork(): Unsaved | undefined {
    const text = this.state.getState().unsaved ? this.view?.serialize?.() : undefined;
    return text === undefined ? undefined : { text, by: {} };
  }

  private shownText(): string | undefined {
    return this.state.getState().unsaved ? this.view?.serialize?.() : this.disk.base.text;
  }

  private async mount(): Promise<void> {
    this.unmount();
    void this.seen.sync();
    const place = document.createElement("div");
    this.container?.replaceChildren(place);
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

  private trouble(): string {
    return describeProblem(this.state.getState().problem, this.name);
  }

  private update(change: Partial<DocumentState>): void {
    const state = this.state.getState();
    const next = { ...state, ...change };
    if (state.unsaved && !next.unsaved) dropBackup(this.path);
    if (next.phase !== state.phase || next.unsaved !== state.unsaved || next.problem !== state.problem) {
      this.state.setState(next);
    }
  }
}
