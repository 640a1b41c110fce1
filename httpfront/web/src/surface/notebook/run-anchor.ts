/** How a run finds its cell in a view that did not ask for it, such as after a reload of the page. */

import { anchorCell, type CellAnchor, contentDigest, findCell } from "./anchors";
import { type Cell, countOf } from "./cell";

/** The sidecar stores this with outputs that no page has saved, so it is a format. */
export interface RunAnchor {
  version: 1;
  cell: CellAnchor;
  /** The execution count that the cell had. */
  count: number | null;
  /** Finds a cell without an id once its source has been edited. Older anchors have none. */
  place?: Place;
}

interface Place {
  index: number;
  /** How many cells there are, and digests of the one before and the one after. */
  surroundings: string;
}

export function anchorRun(cells: readonly Cell[], index: number, count = countOf(cells[index] as Cell)): RunAnchor {
  const place = cells[index]?.id ? undefined : { index, surroundings: surroundingsOf(cells, index) };
  return { version: 1, cell: anchorCell(cells, index), count, place };
}

export function readAnchor(stored: unknown): RunAnchor | undefined {
  const anchor = stored as RunAnchor | undefined;
  return anchor?.version === 1 ? anchor : undefined;
}

export function findRunCell(cells: readonly Cell[], stored: unknown): Cell | undefined {
  const anchor = readAnchor(stored);
  return anchor && (findCell(cells, anchor.cell) ?? cellAt(cells, anchor.place));
}

/** The code cell at a place, if nothing around it has changed. */
function cellAt(cells: readonly Cell[], place: Place | undefined): Cell | undefined {
  if (!place || surroundingsOf(cells, place.index) !== place.surroundings) return undefined;
  const cell = cells[place.index];
  return cell?.type === "code" ? cell : undefined;
}

function surroundingsOf(cells: readonly Cell[], index: number): string {
  const neighbours = [cells[index - 1], cells[index + 1]].map((cell) => cell && contentDigest(cell));
  return [cells.length, ...neighbours].join();
}
