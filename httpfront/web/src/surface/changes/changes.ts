import type { LoggedUndo, Review, Undone, UndoRequest } from "../../api/wire";
import { idPath, type Span } from "../../ui/diff/pointing";
import type { NoteMark } from "../contract";
import { Store } from "../kit/store";
import { FileDiff } from "./file";
import type { ChangesRoutes } from "./routes";

/** Some files or hunks, or with neither all the changes. */
export type Picks = Pick<UndoRequest, "files" | "hunks">;

export interface ChangesState {
  review: Review;
  files: FileDiff[];
  title: string;
  /** In one file. */
  selected: Span[];
  notes: NoteMark[];
  /** A new object each time that the list is to scroll to a span. */
  reveal?: { span: Span };
  /** What the last undo did, and whether that was to reverse another. */
  outcome?: Undone & { isRedo: boolean };
  redoable?: LoggedUndo;
}

/** The changes on screen, and what the user does with them. */
export class Changes extends Store<ChangesState> {
  private refreshes = 0;

  constructor(
    readonly routes: ChangesRoutes,
    review: Review,
    redoable?: LoggedUndo,
  ) {
    super({
      review,
      redoable,
      files: review.files.map((info) => new FileDiff(info)),
      title: "",
      selected: [],
      notes: [],
    });
    routes.title().then(
      (title) => this.set({ title }),
      () => {}, // the changes are of use without it
    );
  }

  /** Takes a path, or the end of one as an id has it. */
  fileAt(path: string): FileDiff | undefined {
    const { files } = this.get();
    return files.find((file) => file.path === path) ?? files.find((file) => idPath(file.path) === path);
  }

  async refresh(): Promise<void> {
    const serial = ++this.refreshes;
    const [review, redoable] = await Promise.all([this.routes.review(), this.routes.redoable()]);
    if (serial !== this.refreshes) return;
    const old = new Map(this.get().files.map((file) => [file.path, file]));
    const files = review.files.map((info) => old.get(info.file)?.updated(info) ?? new FileDiff(info));
    // A later turn may have put other lines at the selected numbers.
    const isSame = ({ file }: Span) => files.find(({ path }) => path === file)?.hunks === old.get(file)?.hunks;
    const { selected, outcome } = this.get();
    const isRedone = outcome?.undoID && !outcome.isRedo && outcome.undoID !== redoable?.undoID; // as in another browser
    this.set({
      review,
      redoable,
      outcome: isRedone ? undefined : outcome,
      files,
      selected: selected.every(isSame) ? selected : [],
    });
  }

  select(selected: Span[], reveal = false): void {
    const [span] = selected;
    this.set({ selected, ...(reveal && span && { reveal: { span } }) });
  }

  markNotes(notes: NoteMark[]): void {
    this.set({ notes });
  }

  async expand(path: string, gap: number, lines: number): Promise<void> {
    const file = this.fileAt(path);
    const revision = file?.info.after?.revision;
    if (!file || !revision) return;
    const text = file.isLoaded ? undefined : await (await this.routes.content(revision, path)).text();
    const grow = (now: FileDiff) => (text === undefined ? now : now.withText(text)).expanded(gap, lines);
    this.set({ files: this.get().files.map((now) => (now.hunks === file.hunks ? grow(now) : now)) });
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
    return { messageID: this.get().review.messageID, onward: this.routes.address.whole };
  }

  private async carryOut(request: UndoRequest): Promise<void> {
    this.set({
      outcome: { ...(await this.routes.undo(request)), isRedo: request.undoID !== undefined || request.redo === true },
    });
    await this.refresh();
  }
}
