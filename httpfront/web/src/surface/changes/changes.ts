import type { LoggedUndo, Undone, UndoRequest } from "../../api/wire";
import { idPath, type Span } from "../../ui/diff/pointing";
import type { NoteMark } from "../contract";
import { Store } from "../kit/store";
import type { Comparisons } from "./comparisons";
import { FileDiff } from "./file";
import type { ChangesRoutes, Loaded } from "./routes";

/** Some files, hunks or parts, or with none of them all the changes. */
export type Picks = Pick<UndoRequest, "files" | "hunks" | "parts">;

/** Some of those in one file's comparison. */
export interface Differences {
  file: string;
  ids: string[];
}

export interface ChangesState extends Loaded {
  files: FileDiff[];
  title: string;
  /** In one file. Either lines are selected, or differences. */
  selected: Span[];
  differences?: Differences;
  notes: NoteMark[];
  /** A new object each time that the list is to scroll to a span, or to a difference. */
  reveal?: { span: Span } | { differences: Differences };
  /** What the last undo did, and whether that was to reverse another. */
  outcome?: Undone & { isRedo: boolean; picks: Picks };
}

/** The changes on screen, and what the user does with them. */
export class Changes extends Store<ChangesState> {
  private refreshes = 0;
  private lookedAt?: string;

  constructor(
    readonly routes: ChangesRoutes,
    readonly comparisons: Comparisons,
    loaded: Loaded,
  ) {
    super({
      ...loaded,
      files: loaded.review.files.map((info) => new FileDiff(info)),
      title: "",
      selected: [],
      notes: [],
    });
    routes.title().then(
      (title) => this.set({ title }),
      () => {}, // the changes are of use without it
    );
  }

  /** What is uncommitted need not be the agent's, so it is only read and noted. */
  get canUndo(): boolean {
    return this.routes.address.extent !== "uncommitted";
  }

  /** Tells the host that the user is looking, if the newest turn is among these changes. */
  look(): void {
    const messageID = this.get().turns.at(-1)?.messageID;
    if (!messageID || messageID === this.lookedAt || !this.routes.has(messageID)) return;
    this.lookedAt = messageID;
    this.routes.look(messageID).then(
      (turns) => this.get().turns.at(-1)?.messageID === turns.at(-1)?.messageID && this.set({ turns }),
      () => {}, // the turn then stays new
    );
  }

  /** Takes a path, or the end of one as an id has it. */
  fileAt(path: string): FileDiff | undefined {
    const { files } = this.get();
    return files.find((file) => file.path === path) ?? files.find((file) => idPath(file.path) === path);
  }

  async refresh(): Promise<void> {
    const serial = ++this.refreshes;
    const loaded = await this.routes.load();
    if (serial !== this.refreshes) return;
    const { review, redoable } = loaded;
    const old = new Map(this.get().files.map((file) => [file.path, file]));
    const files = review.files.map((info) => old.get(info.file)?.updated(info) ?? new FileDiff(info));
    // A later turn may have put other lines at the selected numbers.
    const isSame = ({ file }: { file: string }) => files.find(({ path }) => path === file)?.isSameAs(old.get(file));
    const { selected, differences, outcome } = this.get();
    const isRedone = outcome?.undoID && !outcome.isRedo && outcome.undoID !== redoable?.undoID; // as in another browser
    this.set({
      ...loaded,
      differences: differences && isSame(differences) ? differences : undefined,
      outcome: isRedone ? undefined : outcome,
      files,
      selected: selected.every(isSame) ? selected : [],
    });
    this.comparisons.keepOnly(review.files);
  }

  /** The patches of large files are left out until the lines of one are to be shown. */
  loadPatches(): Promise<void> {
    this.routes.isLean = false;
    return this.refresh();
  }

  selectDifferences(differences: Differences | undefined): void {
    this.set({ differences, selected: [] });
  }

  /** Selects differences and scrolls to them. Says whether they are there. */
  async reveal({ file, ids }: Differences): Promise<boolean> {
    const info = this.fileAt(file)?.info;
    const known = new Set(info && (await this.comparisons.load(info))?.comparison?.differences);
    if (!ids.every((id) => known.has(id))) return false;
    const differences = { file, ids };
    this.comparisons.choose(file, true);
    this.set({ differences, selected: [], reveal: { differences } });
    return true;
  }

  select(selected: Span[], reveal = false): void {
    const [span] = selected;
    if (reveal && span) this.comparisons.choose(span.file, false);
    this.set({ selected, differences: undefined, ...(reveal && span && { reveal: { span } }) });
  }

  markNotes(notes: NoteMark[]): void {
    this.set({ notes });
  }

  async expand(path: string, gap: number, lines: number): Promise<void> {
    const file = this.fileAt(path);
    const revision = file?.info.after?.revision;
    if (!file || !revision) return;
    const text = file.isLoaded ? undefined : await (await this.routes.content(revision, path, true)).text();
    const grow = (now: FileDiff) => (text === undefined ? now : now.withText(text)).expanded(gap, lines);
    this.set({ files: this.get().files.map((now) => (now.isSameAs(file) ? grow(now) : now)) });
  }

  undo(what: Picks): Promise<void> {
    return this.carryOut({ ...what, ...this.scope });
  }

  redo(what: Picks): Promise<void> {
    return this.carryOut({ ...what, ...this.scope, redo: true });
  }

  reverse({ undoID }: LoggedUndo): Promise<void> {
    return this.carryOut({ undoID });
  }

  dismissOutcome(): void {
    this.set({ outcome: undefined });
  }

  private get scope(): UndoRequest {
    return this.routes.undoScope(this.get().review);
  }

  private async carryOut(request: UndoRequest): Promise<void> {
    const isRedo = request.undoID !== undefined || request.redo === true;
    this.set({ outcome: { ...(await this.routes.undo(request)), isRedo, picks: { hunks: request.hunks } } });
    await this.refresh();
  }
}
