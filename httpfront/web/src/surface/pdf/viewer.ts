import type { NoteMark, SurfaceSelection } from "../contract";
import { Store } from "../kit/store";
import { reaches, readAround } from "./find-passage";
import { idOf, type Part, type Position, passagesBetween } from "./parts";
import type { Pdf } from "./pdf";
import { Pointers } from "./pointers";
import { Search } from "./search";
import type { Viewport } from "./viewport";

/** A selection of text is cut after this many pages. */
const maxSelectedPages = 50;

/** The selection is looked for in fewer pages than a note is, since the new file is not shown meanwhile. */
const selectionReaches = reaches.slice(0, 2);

interface ViewerState {
  pointers: Pointers;
  selected: Part[];
  notes: NoteMark[];
  /** Every drag selects a region, also one that starts on text or is made with a finger. */
  dragsRegions: boolean;
  /** No page is drawn for a document that only the agent has used. */
  wasOnScreen: boolean;
}

/** The version of the PDF that is shown, and what is selected and marked in it. */
export class Viewer extends Store<ViewerState> {
  /** A match on a page that cannot be drawn is only counted. */
  readonly search = new Search((match) => void this.viewport.reveal(this.pdf, match).catch(() => {}));
  /** Rises with each selection, so that a slow one is not published after a later one. */
  private turn = 0;

  constructor(
    pdf: Pdf,
    private readonly path: string,
    readonly viewport: Viewport,
    private readonly publish: (selection: SurfaceSelection | null) => void,
  ) {
    super({ pointers: new Pointers(pdf, path), selected: [], notes: [], dragsRegions: false, wasOnScreen: false });
  }

  get pdf(): Pdf {
    return this.get().pointers.pdf;
  }

  update(change: Partial<Pick<ViewerState, "notes" | "dragsRegions" | "wasOnScreen">>): void {
    this.set(change);
  }

  /** Shows parts as selected without publishing them, as during a drag. */
  highlight(selected: Part[]): void {
    this.turn++;
    this.set({ selected });
  }

  /** What is on a damaged page cannot be described, and is not selected. */
  async select(parts: Part[]): Promise<void> {
    this.highlight(parts);
    const { turn } = this;
    const selection = await this.get()
      .pointers.selectionOf(parts)
      .catch(() => null);
    if (turn !== this.turn) return;
    if (!selection) this.set({ selected: [] });
    this.publish(selection);
  }

  async selectText(from: Position, to: Position): Promise<void> {
    const [turn, pdf] = [++this.turn, this.pdf];
    const last = from.page + maxSelectedPages - 1;
    const end = to.page > last ? { page: last, offset: Infinity } : to;
    await readAround(pdf, from.page, end.page, 0);
    if (turn === this.turn) await this.select(passagesBetween(pdf, from, end));
  }

  /** Shows another version of the file. The selection follows its content, or is cleared. */
  async replace(pdf: Pdf): Promise<void> {
    const earlier = this.get().pointers;
    const pointers = new Pointers(pdf, this.path);
    const firstSize = await pdf.size(1).catch(() => undefined);
    let followed: { parts: Part[]; selection: SurfaceSelection | null };
    let turn: number;
    do {
      turn = this.turn;
      followed = await follow(this.get().selected, earlier, pointers).catch(() => ({ parts: [], selection: null }));
    } while (turn !== this.turn); // the user may select something else in the earlier version meanwhile
    this.turn++;
    this.viewport.setPages(pdf.pageCount, firstSize);
    this.set({ pointers, selected: followed.parts, notes: [] });
    this.publish(followed.selection && { ...followed.selection, followed: true });
    void this.search.run(pdf, this.search.get().query, this.viewport.get().place.page, true);
    earlier.pdf.close();
  }

  close(): void {
    this.turn++;
    this.search.stop();
    this.pdf.close();
    this.publish(null);
  }
}

async function follow(selected: Part[], earlier: Pointers, next: Pointers) {
  await earlier.selectionOf(selected);
  const parts = await next.find(earlier.anchorOf(selected.map(idOf)), selectionReaches);
  return { parts, selection: await next.selectionOf(parts) };
}
