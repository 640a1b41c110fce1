/** What a note keeps of its content, and how that content is found again in a view. */
import type { Note } from "../../api/wire";
import type { ElementImage, ElementRow, SurfaceSelection, SurfaceView } from "../../surface/contract";

/** The model is never shown more of one selection. */
const preparedChars = 16_000;
const maxRows = 20_000;

export const idsOf = ({ elements }: { elements: ElementRow[] }) => elements.map(({ id }) => id);

export const contentOf = ({ resource, elements, summary, facts }: SurfaceSelection) => ({
  resource,
  elements,
  summary,
  facts,
});

/** The note with the rows that the model got. */
export const preparedOf = (note: Note): SurfaceSelection => ({
  ...contentOf(note),
  elements: note.prepared ?? note.elements,
});

/** The ids in the note's file. A note on a difference in Changes is about the elements that differ. */
export const targetIds = ({ elements }: Note): string[] =>
  elements.flatMap(({ id, type, elementIds }) =>
    type === "difference" && Array.isArray(elementIds) ? elementIds : id,
  );

/** What some rows say, for the user. */
export const textOf = (rows: ElementRow[]): string =>
  rows
    .flatMap(({ text }) => text || [])
    .join("\n")
    .slice(0, 1000)
    .toWellFormed();

/** In base64 characters. */
const maxPicture = 400_000;

export const keptPicture = (images: ElementImage[] = []) => images.find(({ data }) => data.length <= maxPicture);

/**
 * In a view without `relocate`, `prepare` may describe whatever is selected, so `selection` must be that. A picture is
 * kept for the receipt of content that cannot be compared later.
 */
export async function capture(
  view: SurfaceView,
  selection: SurfaceSelection,
  withPicture = false,
): Promise<Partial<Note>> {
  const [prepared = selection, anchor] = await Promise.all([view.prepare?.(selection), anchorOf(view, selection)]);
  const facts = [...(prepared.facts ?? selection.facts ?? [])];
  if (prepared.images?.length) facts.push("It has images, which surface_read gives for these ids.");
  const addsRows = JSON.stringify(prepared.elements) !== JSON.stringify(selection.elements);
  const picture = withPicture && { picture: keptPicture(prepared.images) };
  const rows = addsRows ? withinBudget(prepared.elements) : undefined;
  const hasPicture = Boolean(prepared.images?.length) || undefined;
  return { anchor, facts, hasPicture, ...picture, prepared: rows, sourceLines: prepared.sourceLines };
}

/**
 * Gives the note as the view's document has it now, at `revision`. One whose content has changed keeps what was noted.
 * An incomplete note, as a reload leaves it, gets what it lacks.
 */
export async function relocate(view: SurfaceView, { incomplete, ...note }: Note, revision: string): Promise<Note> {
  const located = (content: Partial<Note>): Note => ({ ...note, ...content, revision, incomplete: undefined });
  if (!view.relocate) {
    const anchor = await anchorOf(view, note);
    if (incomplete && revision === note.revision) return located({ anchor, changed: false });
    return located({ changed: JSON.stringify(anchor) !== JSON.stringify(note.anchor) });
  }
  const found = await view.relocate(contentOf(note), note.anchor);
  if (!found?.elements.length) return located({ changed: true });
  const moved = JSON.stringify(found.elements) !== JSON.stringify(note.elements);
  if (moved || incomplete) return located({ ...contentOf(found), ...(await capture(view, found)), changed: false });
  return located({ anchor: view.anchor?.(found), changed: false });
}

/** A view that cannot find content again is asked for the rows that have the note's ids. */
async function anchorOf(view: SurfaceView, selection: SurfaceSelection): Promise<unknown> {
  if (view.relocate) return view.anchor?.(selection);
  try {
    return (await view.read({ ids: idsOf(selection), offset: 0, limit: maxRows, picture: false })).elements;
  } catch {
    return null; // a view may refuse an id that it no longer has
  }
}

/** Includes the row that crosses the budget, so that the sidecar sees that there was more. */
function withinBudget(rows: ElementRow[]): ElementRow[] {
  let used = 0;
  const last = rows.findIndex((row) => {
    used += JSON.stringify(row).length;
    return used > preparedChars;
  });
  return last < 0 ? rows : rows.slice(0, last + 1);
}
