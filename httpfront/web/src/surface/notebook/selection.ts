/** What is selected in a notebook, as the bridge and its notes hold it. */

import { t } from "../../ui/i18n";
import type { ElementRow, SurfaceSelection } from "../contract";
import { storedAnchor } from "../kit/copies";
import { displayName, preview } from "../kit/excerpt";
import {
  anchorCell,
  anchorPassage,
  type CellAnchor,
  contentDigest,
  findCell,
  findPassage,
  outputsDigest,
  type PassageAnchor,
} from "./anchors";
import type { Cell } from "./cell";
import { linesOf, type Passage } from "./passage";
import { cellId, cellIndex } from "./stale-edits";

/** Cells by their index, and perhaps text within the only one. */
export interface Picked {
  indexes: number[];
  passage?: Passage;
}

/** A published row carries its passage, since a note is described when something else is selected. */
interface Row extends ElementRow {
  passage?: Omit<Passage, "key">;
}

/** Notes are stored, so this is a format. */
interface NoteAnchor {
  version: 1;
  cells?: (CellAnchor & { outputs: string })[];
  passage?: PassageAnchor;
}

export function selectionOf(path: string, cells: readonly Cell[], picked: Picked): SurfaceSelection | null {
  const { indexes, passage } = picked;
  if (indexes.length === 0) return null;
  const elements = indexes.map((index): Row => {
    const { type, source } = cells[index] as Cell;
    const row = { id: cellId(cells, index), type, text: preview(passage?.text ?? source) };
    return passage ? { ...row, passage: { text: passage.text, part: passage.part, start: passage.start } } : row;
  });
  return { resource: { path, display: displayName(path) }, elements, summary: summaryOf(cells, picked) };
}

function summaryOf(cells: readonly Cell[], { indexes, passage }: Picked): string {
  const [index = 0] = indexes;
  if (indexes.length > 1) return t.notebook.count(indexes.length);
  if (!passage) return t.notebook.wholeCell(index + 1);
  const lines = linesOf(cells[index] as Cell, passage);
  if (lines) return t.notebook.linesOfCell(index + 1, lines);
  return passage.part === "output" ? t.notebook.outputOfCell(index + 1) : t.notebook.textOfCell(index + 1);
}

/** The inverse of {@link selectionOf}. */
export function pickedBy(cells: readonly Cell[], { elements }: SurfaceSelection): Picked {
  const indexes = elements.map(({ id }) => cellIndex(cells, id)).filter((index) => index >= 0);
  const [cell, passage] = [cells[indexes[0] ?? -1], (elements[0] as Row | undefined)?.passage];
  return { indexes, passage: cell && passage && { ...passage, key: cell.key } };
}

export function anchorNote(cells: readonly Cell[], { indexes, passage }: Picked): NoteAnchor {
  if (passage) return { version: 1, passage: anchorPassage(cells, passage) };
  const anchor = (index: number) => ({ ...anchorCell(cells, index), outputs: outputsDigest(cells[index] as Cell) });
  return { version: 1, cells: indexes.map(anchor) };
}

/** The cells that a note was made on, whatever has been written in them since. Undefined without its anchor. */
export function notedCells(cells: readonly Cell[], stored: unknown): Cell[] | undefined {
  const anchor = storedAnchor<NoteAnchor>(stored, 1);
  if (!anchor) return undefined;
  return (anchor.passage ? [anchor.passage.cell] : (anchor.cells ?? [])).flatMap((each) => findCell(cells, each) ?? []);
}

/** Picks nothing if any of what was noted has changed. The outputs count, since the model gets them with a cell. */
export function relocateNote(cells: readonly Cell[], stored: unknown): Picked {
  const anchor = storedAnchor<NoteAnchor>(stored, 1);
  if (!anchor) return { indexes: [] };
  const passage = anchor.passage && findPassage(cells, anchor.passage);
  const noted = anchor.cells ?? [];
  const intact = noted.flatMap((each) => {
    const cell = findCell(cells, each);
    return cell && contentDigest(cell) === each.content && outputsDigest(cell) === each.outputs ? cell.key : [];
  });
  const keys = new Set(passage ? [passage.key] : intact);
  if (keys.size < noted.length) return { indexes: [] };
  return { indexes: cells.flatMap(({ key }, index) => (keys.has(key) ? index : [])), passage };
}
