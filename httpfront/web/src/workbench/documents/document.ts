import type { FileFacts } from "../../api/wire";
import { isAttached } from "../../state/attached-files";
import { notify } from "../../state/notices";
import type {
  Applied,
  Operation,
  ProjectFile,
  SurfaceDocument,
  SurfaceSource,
  SurfaceView,
} from "../../surface/contract";
import { t } from "../../ui/i18n";
import { chooseEncoding, fileFacts, hasStatus, openFile, readFile } from "../files/api";
import type { Project } from "../files/paths";
import { whileRewriting } from "../selection/selections";
import { dropBackup } from "./backup";
import { DiskFile } from "./disk";
import { DocumentSync } from "./document-sync";
import { OperationError, reasonOf } from "./operation-error";
import { describeProblem } from "./problem";
import { ReadValueStore } from "./read-values";
import type { Direction } from "./reloads";
import { documentName } from "./sources";
import { ViewSlot } from "./view-slot";

/** A call of the agent's. */
export interface Caller {
  sessionId?: string;
  /** What the saves for it must name. */
  author?: string;
}

let opened = 0;

/**
 * A file with its view. Loads, saves and the agent's calls run one at a time. Only the user's edits can happen
 * at any moment.
 */
export class OpenDocument implements SurfaceDocument {
  readonly disk: DiskFile;
  readonly sync: DocumentSync;
  readonly slot = new ViewSlot((element) => {
    void this.seen.sync();
    return this.source.mount(element, this);
  });
  readonly seen = new ReadValueStore(() => ({ sessionId: this.caller.sessionId ?? this.sessionId, path: this.path }));
  /** Tells this document from an earlier one on the same path. */
  readonly key = ++opened;
  /** Nothing loads until the view has a container. */
  private lastTask: Promise<unknown> = this.slot.ready;
  /** The call that is using the view now, if any. Its session need not be the one on screen. */
  private caller: Caller = {};

  constructor(
    project: Project,
    readonly path: string,
    readonly source: SurfaceSource,
  ) {
    this.disk = new DiskFile(project, path, source.content !== "bytes", source.embedding?.(path));
    this.sync = new DocumentSync(path, source, this.disk, this.slot, this);
    void this.enqueue(() => this.sync.load());
  }

  get state() {
    return this.sync.state;
  }

  get view(): SurfaceView | undefined {
    return this.slot.view;
  }

  get text(): string {
    return this.sync.text;
  }

  /** True while the user is partway through an edit, such as a stroke or a half-typed cell. */
  get isEditing(): boolean {
    return this.sync.edit.isActive;
  }

  get sessionId(): string {
    return this.disk.project.sessionId;
  }

  get bytes(): Blob | undefined {
    return this.disk.base.bytes;
  }

  get readOnly(): boolean {
    return isAttached(this.path);
  }

  readonly changed = (): void => (this.readOnly ? this.refuseEdit() : this.sync.edited());

  /** What the file is. It rejects if there is none that can be read. */
  facts(): Promise<FileFacts> {
    return fileFacts(this.disk.project, this.path);
  }

  save(author?: string): Promise<void> {
    return this.withView(async (view) => {
      if (this.readOnly) return;
      if (this.sync.awaitsChoice()) throw new OperationError("conflict", this.trouble());
      // A save that has any of the user's work in it is the user's, so that no undo takes that back.
      if (this.state.getState().unsaved || !view.serialize) return this.sync.write();
      await this.disk.save(view.serialize(), { author }).catch((error) => {
        // After a 409 the view is reloaded, and its surface saves again. Other failures are shown and retried.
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
      if (!this.state.getState().unsaved || this.sync.awaitsChoice()) return;
      // Only a look at the disk tells a deleted file from a changed one.
      await this.sync.write().catch((error) => (hasStatus(error, 409) ? this.sync.followDisk() : undefined));
    });
  }

  /** Looks at the disk, unless `revision` is the one already shown. */
  refresh(revision?: string): Promise<void> {
    return this.enqueue(async () => {
      if (revision !== this.disk.base.revision || this.state.getState().problem) await this.sync.followDisk();
    });
  }

  /** Ends a conflict or a deletion by saving what the view shows. */
  keepMine(): Promise<void> {
    return this.enqueue(async () => {
      this.sync.edit.commit();
      await this.disk.rebase();
      await this.sync.write().catch(() => {});
    });
  }

  /** Loads the file afresh, in place of unsaved edits or a broken file's error. */
  takeTheirs(): Promise<void> {
    return this.enqueue(() => {
      this.sync.edit.commit();
      this.sync.recordReload();
      return this.sync.loadAfresh();
    });
  }

  /** Reads the file again in an encoding, by its WHATWG label. The choice is remembered. */
  readAs(encoding: string): Promise<void> {
    return this.enqueue(async () => {
      this.sync.edit.commit();
      if (this.state.getState().unsaved) await this.sync.write();
      await chooseEncoding(this.disk.project, this.path, encoding);
      await this.sync.loadAfresh();
    });
  }

  /** Converts the file, by saving what the view shows. The host then no longer applies the encoding that was chosen. */
  saveAsUtf8(): Promise<void> {
    return this.enqueue(async () => {
      if (this.state.getState().problem?.kind !== "needs-utf8") return;
      this.disk.base = { ...this.disk.base, encoding: undefined };
      await this.sync.write().catch(() => {}); // a failure shows in `state`
    });
  }

  stepReload(direction: Direction): Promise<void> {
    return this.enqueue(() => {
      this.sync.edit.commit();
      return this.sync.stepReload(direction);
    });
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
      if (this.readOnly || !view.apply || !view.serialize)
        throw new OperationError("refused", `${this.name} is shown read-only.`);
      if (this.sync.awaitsChoice()) throw new OperationError("conflict", `Nothing was changed: ${this.trouble()}`);
      const by = { author: caller.author };
      const restoreReadValues = this.seen.checkpoint();
      // If the view writes the file differently, that is saved first, so that the edit's own lines can be told apart.
      const earlier = this.sync.unsavedWork() ?? { text: view.serialize(), by };
      const applied = await view.apply(operations);
      try {
        await this.sync.write(by, earlier);
        return applied;
      } catch (error) {
        const code = hasStatus(error, 409) ? "conflict" : this.disk.isUncertain ? "unknown" : "refused";
        await applied.undo();
        restoreReadValues();
        this.sync.checkSaved();
        await this.sync.followDisk();
        throw new OperationError(code, `${this.name} was not saved, so the edit was taken back: ${reasonOf(error)}`);
      }
    });
  }

  /** Saves the view's own undo of an edit, if `findUndo` still has one once the view is current. Says whether it had. */
  takeBack(author: string | undefined, findUndo: () => Applied["undo"] | undefined): Promise<boolean> {
    return this.withView(async () => {
      if (this.sync.awaitsChoice()) throw new OperationError("conflict", this.trouble());
      const [undo, earlier] = [findUndo(), this.sync.unsavedWork()];
      if (!undo) return false;
      await undo();
      await this.sync.write({ undoes: author }, earlier);
      return true;
    });
  }

  close(): void {
    dropBackup(this.path);
    this.slot.close();
  }

  get name(): string {
    return documentName(this.path, this.source);
  }

  private withCaller<T>(caller: Caller, use: (view: SurfaceView) => T | Promise<T>): Promise<T> {
    return this.enqueue(async () => {
      await this.sync.followDisk();
      this.caller = caller;
      try {
        if (caller.sessionId) await this.seen.sync();
        if (this.slot.isClosed)
          throw new OperationError("not-open", `The user closed ${this.name}; call surface_open first.`);
        if (!this.view) {
          const facts = await this.facts().catch(() => undefined);
          throw new OperationError("refused", `${this.name} cannot be opened: ${this.trouble(facts)}`);
        }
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

  /** Takes an edit out of a view that has no read-only mode of its own. */
  private refuseEdit(): void {
    const edited = this.view;
    notify("info", t.panel.readOnlyHint);
    void this.enqueue(async () => (edited && edited === this.view ? this.sync.loadAfresh() : undefined));
  }

  private trouble(facts?: FileFacts): string {
    return describeProblem(this.state.getState().problem, this.name, facts);
  }
}
