/** Anchors are JSON by which cells and passages are found again, after any edits and in another view. */

import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex, utf8ToBytes } from "@noble/hashes/utils.js";
import { cached } from "../kit/cached";
import { byKey, freshKey, inheritKeys } from "../kit/keyed";
import type { Cell } from "./cell";
import { type Context, contextOf, findText, pickCopy, textContext } from "./context";
import { outputsOf } from "./outputs";
import { editorText, type Passage } from "./passage";

export interface CellAnchor {
  id?: string;
  /** A digest of its type and source. */
  content: string;
  context: Context;
}

export interface PassageAnchor extends Pick<Passage, "text" | "part"> {
  cell: CellAnchor;
  /** Of a passage of the source. */
  context?: Context;
  /** A digest, for a passage of the outputs. */
  outputs?: string;
}

/** This many cells on each side tell equal cells apart. */
const cellReach = 3;

const digest = (value: unknown) => bytesToHex(sha256(utf8ToBytes(JSON.stringify(value)))).slice(0, 10);

export const contentDigest = cached(({ type, source }: Cell) => digest([type, source]));
export const outputsDigest = cached((cell: Cell) => digest(outputsOf(cell)));

const outlineOf = cached((cells: readonly Cell[]) => {
  const contents = cells.map(contentDigest);
  const ids = new Map(cells.map((cell) => [cell.id, cell]));
  return { contents, ids, copies: Map.groupBy(contents.keys(), (index) => contents[index]) };
});

export function anchorCell(cells: readonly Cell[], index: number): CellAnchor {
  const { contents, copies } = outlineOf(cells);
  const content = contents[index] ?? "";
  return {
    id: cells[index]?.id,
    content,
    context: contextOf(contents, index, 1, copies.get(content) ?? [], cellReach),
  };
}

/** By its id, whatever it holds by now; otherwise by its content, since some programs write new ids on every save. */
export function findCell(cells: readonly Cell[], { id, content, context }: CellAnchor): Cell | undefined {
  const { contents, ids, copies } = outlineOf(cells);
  return (id ? ids.get(id) : undefined) ?? cells[pickCopy(contents, 1, copies.get(content) ?? [], context) ?? -1];
}

export function anchorPassage(cells: readonly Cell[], { key, text, part, start }: Passage): PassageAnchor {
  const index = cells.findIndex((cell) => cell.key === key);
  const cell = cells[index] as Cell;
  const anchor = { text, part, cell: anchorCell(cells, index) };
  if (start === undefined) return part === "output" ? { ...anchor, outputs: outputsDigest(cell) } : anchor;
  // A cell without an id cannot be found once it is edited, so its passage is looked for in the whole notebook.
  const scope = cell.id ? [cell] : cells;
  const offset = joined([...scope.slice(0, scope.indexOf(cell)), { ...cell, source: "" }]).length;
  return { ...anchor, context: textContext(joined(scope), text, offset + start) };
}

/** The passage as it is now, if its own text is unchanged. `cell` is its cell, where that is known. */
export function findPassage(
  cells: readonly Cell[],
  anchor: PassageAnchor,
  cell = findCell(cells, anchor.cell),
): Passage | undefined {
  const { text, part, context, outputs } = anchor;
  if (context) {
    const scope = anchor.cell.id ? [cell ?? []].flat() : cells;
    let start = findText(joined(scope), text, context);
    if (start === undefined) return undefined;
    for (const candidate of scope) {
      const { length } = editorText(candidate);
      if (start < length)
        return (cell ?? candidate) === candidate ? { key: candidate.key, text, part, start } : undefined;
      start -= length + 1;
    }
  }
  if (!cell) return undefined;
  const isIntact = outputs
    ? outputsDigest(cell) === outputs
    : contentDigest(cell) === anchor.cell.content || (cell.type === "markdown" && cell.source.includes(text));
  return isIntact ? { key: cell.key, text, part } : undefined;
}

const joined = (cells: readonly Cell[]) => cells.map(editorText).join("\0");

/**
 * Gives the cells of a reloaded file their keys. The keys in `held`, which the selection and the keyboard are on, go
 * only to the very cells that had them. One of those that cannot be found is `lost`.
 */
export function followCells(
  old: readonly Cell[],
  loaded: readonly Cell[],
  held: ReadonlySet<number>,
  passage?: Passage,
) {
  const heirs = new Map<number, number>();
  const inherited = inheritKeys(old, loaded, ({ id, source }) => id ?? source);
  old.forEach(({ key }, index) => {
    if (!held.has(key)) return;
    const byPassage = () => passage?.key === key && findPassage(inherited, anchorPassage(old, passage));
    const heir = findCell(inherited, anchorCell(old, index)) || byPassage();
    if (heir && !heirs.has(heir.key)) heirs.set(heir.key, key);
  });
  const found = new Set(heirs.values());
  const lost = new Set([...held].filter((key) => !found.has(key)));
  const was = byKey(old);
  // Such a cell was most likely edited where it stands. That is enough to keep its editor open, but not its selection.
  const isInPlace = ({ key, id }: Cell, index: number) =>
    lost.has(key) && !id && !was.get(key)?.id && old.length === loaded.length && old[index]?.key === key;
  const cells = inherited.map((cell, index) => {
    const key = heirs.get(cell.key) ?? (held.has(cell.key) && !isInPlace(cell, index) ? freshKey() : cell.key);
    return key === cell.key ? cell : { ...cell, key };
  });
  return { cells, lost };
}
