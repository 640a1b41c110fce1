import { createStore } from "zustand";
import type { SurfaceSource } from "../../surface/contract";
import { translated } from "../../ui/explain";
import { type Authorship, hasStatus } from "../files/api";
import { isAddress } from "../files/paths";
import { dropBackup, readBackup, storeBackup } from "./backup";
import type { DiskFile, Version } from "./disk";
import { EditInProgress } from "./editing";
import { reasonOf } from "./operation-error";
import type { Problem } from "./problem";
import { type Direction, ReloadHistory } from "./reloads";
import { SaveTimer } from "./save-timer";
import { passOn } from "./sources";
import type { ViewSlot } from "./view-slot";

interface DocumentState {
  /** A broken document has no view, so nothing can be saved over its file. */
  phase: "loading" | "ready" | "broken";
  /** The view has edits that the file lacks. `hasUnsavedWork` also counts an edit in progress. */
  unsaved: boolean;
  /** Why it is broken, or not saved. A conflict or a deletion stops saving until the user has chosen. */
  problem?: Problem;
}

interface Unsaved {
  text: string;
  by: Authorship;
}

/** What a {@link DocumentSync} starts by itself must wait in its document's queue too. */
interface Queue {
  flush(): Promise<void>;
  refresh(): Promise<void>;
}

const shownReason = (error: unknown) => translated(Object(error).code, reasonOf(error));

function problemOfSave(error: unknown): Problem {
  if (hasStatus(error, 409)) return { kind: "conflict" };
  return { kind: Object(error).code === "needs-utf8" ? "needs-utf8" : "save-failed", reason: shownReason(error) };
}

/**
 * Keeps a view and its file in step: it saves the user's edits, and shows what others have written unless that would lose
 * work. Its asynchronous methods must run one at a time.
 */
export class DocumentSync {
  readonly state = createStore<DocumentState>(() => ({ phase: "loading", unsaved: false }));
  readonly edit = new EditInProgress(() => this.slot.view);
  readonly reloads = new ReloadHistory();
  /** The text that the view was last loaded with. */
  text = "";
  private readonly saveTimer = new SaveTimer(() => this.slot.isClosed || this.queue.flush());
  private edits = 0;
  /** The edit in progress has altered the document. That work stays the user's to keep, though it has been autosaved. */
  private editHasWork = false;

  constructor(
    private readonly path: string,
    private readonly source: SurfaceSource,
    private readonly disk: DiskFile,
    private readonly slot: ViewSlot,
    private readonly queue: Queue,
  ) {
    this.edit.state.subscribe((active) => active || this.editEnded());
  }

  get hasUnsavedWork(): boolean {
    return this.state.getState().unsaved || this.edit.isActive;
  }

  /** The user has edited the view. */
  edited(): void {
    if (!this.slot.view?.serialize) return;
    this.edits++;
    if (this.edit.check()) this.editHasWork = true;
    this.update({ unsaved: true });
    this.saveTimer.edited();
  }

  awaitsChoice(): boolean {
    const kind = this.state.getState().problem?.kind;
    return kind === "conflict" || kind === "deleted";
  }

  async load(): Promise<void> {
    const backup = readBackup(this.path);
    if (!backup || this.slot.isClosed) return this.followDisk();
    this.disk.resumeFrom(backup);
    await this.showUnsaved(backup.text);
  }

  loadAfresh(): Promise<void> {
    this.slot.unmount();
    this.disk.forget();
    this.update({ phase: "loading", unsaved: false, problem: undefined });
    return this.followDisk();
  }

  /** Leaves what is unsaved for the page that follows this one in the tab. */
  backUp(): void {
    const text = this.slot.view?.serialize?.();
    if (text !== undefined) storeBackup(this.path, this.disk.backupOf(text));
  }

  /** `earlier` is what the view held before the edit that `by` has made. It is saved first. */
  async write(by?: Authorship, earlier?: Unsaved): Promise<void> {
    this.saveTimer.cancel();
    const edits = this.edits;
    try {
      const text = this.slot.view?.serialize?.();
      if (earlier) await this.disk.save(earlier.text, earlier.by);
      if (text !== undefined) await this.disk.save(text, by);
      this.saveTimer.succeeded();
      this.editHasWork &&= this.edit.isActive;
      this.update({ unsaved: this.edits !== edits, problem: undefined });
    } catch (error) {
      const problem = problemOfSave(error);
      this.update({ unsaved: true, problem });
      if (problem.kind === "save-failed") this.saveTimer.failed();
      throw error;
    }
  }

  unsavedWork(): Unsaved | undefined {
    const text = this.state.getState().unsaved ? this.slot.view?.serialize?.() : undefined;
    return text === undefined ? undefined : { text, by: {} };
  }

  async followDisk(): Promise<void> {
    if (this.slot.isClosed) return;
    if (this.source.content === "none" || isAddress(this.path)) return this.slot.view ? undefined : this.showText("");
    let version: Version | null;
    try {
      version = await this.disk.readIfNewer(this.source.maxBytes);
    } catch (error) {
      return this.cannotRead(error);
    }
    if (version && this.wouldLoseWork(version)) {
      this.update({ unsaved: this.state.getState().unsaved || this.editHasWork, problem: { kind: "conflict" } });
    } else if (version) {
      await this.show(version);
    } else if (this.awaitsChoice()) {
      this.update({ problem: undefined });
      this.saveTimer.saveAfter(0);
    }
  }

  /** Undoes or redoes a reload from disk, by showing and saving the text that it replaced. */
  async stepReload(direction: Direction): Promise<void> {
    const shown = this.shownText();
    const text = this.reloads.step(direction, shown);
    if (text === undefined) return;
    // A file that could not be read cannot be brought back either, so the user is asked before it is saved over.
    if (shown === undefined) this.disk.forget();
    await this.showUnsaved(text);
  }

  /** Keeps what the view shows, before `version` replaces it. A read-only view holds no work, and saves nothing. */
  recordReload(version?: Version): void {
    const shown = this.slot.view?.serialize && this.shownText();
    if (shown !== undefined && shown !== version?.text) this.reloads.record(shown);
  }

  /** Marks the document as saved if the view shows what the file holds. */
  checkSaved(): void {
    const text = this.slot.view?.serialize?.();
    if (text !== undefined && this.disk.holds(text)) this.update({ unsaved: false, problem: undefined });
  }

  private editEnded(): void {
    // If the edit changed nothing, the file can be reloaded after all.
    if (this.state.getState().problem?.kind === "conflict") void this.queue.refresh();
    else this.editHasWork = false;
  }

  private wouldLoseWork(version: Version): boolean {
    if (this.edit.check()) return true;
    if (!this.state.getState().unsaved) return false;
    const shown = this.slot.view?.serialize?.();
    return shown !== version.text && (shown !== this.disk.base.text || this.editHasWork);
  }

  /** The view stays mounted when its file is deleted or unreachable, since it may hold the only copy. */
  private cannotRead(error: unknown): void {
    if (!this.slot.view || (hasStatus(error, 413) && !this.hasUnsavedWork)) {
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
    this.break({ kind: "not-text" });
    if (this.source.embedding?.(this.path)) passOn(this.path, this.source);
  }

  /** Shows a text that the file does not hold, as if the user had just typed it. */
  private async showUnsaved(text: string): Promise<void> {
    await this.showText(text);
    this.edited();
    await this.followDisk();
  }

  private async showText(text: string): Promise<void> {
    this.text = text;
    this.editHasWork = false;
    this.slot.nextGeneration();
    this.update({ unsaved: false, problem: undefined });
    try {
      await this.slot.show(text);
      this.update({ phase: "ready" });
    } catch (error) {
      // Many binary files, and UTF-16 without a byte-order mark, pass for UTF-8 with NULs in it.
      this.break(text.includes("\0") ? { kind: "not-text" } : { kind: "unreadable", reason: reasonOf(error) });
    }
  }

  private shownText(): string | undefined {
    return this.state.getState().unsaved ? this.slot.view?.serialize?.() : this.disk.base.text;
  }

  private break(problem: Problem): void {
    this.slot.unmount();
    this.update({ phase: "broken", unsaved: false, problem });
  }

  private update(patch: Partial<DocumentState>): void {
    const state = this.state.getState();
    const next = { ...state, ...patch };
    if (state.unsaved && !next.unsaved) dropBackup(this.path);
    if (next.phase !== state.phase || next.unsaved !== state.unsaved || next.problem !== state.problem) {
      this.state.setState(next);
    }
  }
}
