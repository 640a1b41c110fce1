import { t } from "../../../ui/i18n";
import type { Comparison, Versions } from "../../contract";
import { excerpt } from "../../kit/excerpt";
import { byKey, placeAsIn, withEitherKey } from "../../kit/keyed";
import { showing } from "../../kit/render";
import { type Cell, rawOutputs } from "../cell";
import { describeOutputs } from "../describe";
import { NotebookFile } from "../file";
import { outputsOf } from "../outputs";
import { notedCells } from "../selection";
import { cellId, cellIndex } from "../stale-edits";
import { CellChange } from "./CellChange";
import { type CellDifference, compareCells, matchCells, sameContent } from "./differences";

/** Characters of a cell's source, and of its outputs, that the model gets of each side. */
const maxDescribed = 2000;

export function compareNotebooks({ before = "", after = "" }: Versions): Comparison {
  const [first, second] = [new NotebookFile(before), new NotebookFile(after)];
  const cells = { before: before ? first.cells : [], after: [] as readonly Cell[] };
  cells.after = after ? matchCells(cells.before, second.cells) : [];
  const { differences, minor } = compareCells(cells.before, cells.after);
  const byId = new Map(differences.map((difference, index) => [`${index + 1}`, difference]));
  const idsByKey = new Map([...byId].map(([id, { key }]) => [key, id]));
  const places = new Map(cells.after.map(({ key }, index) => [key, index]));
  const elementIdsOf = (key: number) => (places.has(key) ? [cellId(cells.after, places.get(key) ?? 0)] : []);
  const chosen = (ids: Iterable<string>) => [...ids].flatMap((id) => byId.get(id) ?? []);

  function titleOf({ key, before, after, moved, edited, otherOutputs }: CellDifference): string {
    const [from, to] = [(before?.key ?? 0) + 1, (places.get(key) ?? 0) + 1];
    if (!before || !after) return before ? t.compare.cellRemoved(from) : t.compare.cellAdded(to);
    const facts = [
      edited && t.compare.kinds.changed,
      moved && t.compare.movedFrom(from),
      otherOutputs && t.compare.otherOutputs,
    ];
    return t.compare.cell(
      to,
      facts.filter((fact) => fact !== false),
    );
  }

  const hasOtherMetadata = Boolean(before && after) && first.metadataText !== second.metadataText;
  return {
    summary:
      minor.counts + minor.metadata > 0 || hasOtherMetadata
        ? t.compare.minor(minor.counts, minor.metadata > 0 || hasOtherMetadata)
        : undefined,
    differences: [...byId.keys()],
    describe(id) {
      const difference = byId.get(id) as CellDifference;
      const { key, before, after } = difference;
      return { text: titleOf(difference), elementIds: elementIdsOf(key), before: rowOf(before), after: rowOf(after) };
    },
    sections: (only = [...byId.keys()]) =>
      chosen(only).map((difference) => ({
        title: titleOf(difference),
        differences: [idsByKey.get(difference.key) ?? ""],
        show: showing(() => <CellChange difference={difference} language={(after ? second : first).language} />),
      })),
    follow(elementIds, anchor) {
      const anchored = notedCells(cells.before, anchor);
      // If the anchor's cells had gone by the first version, others may have their numbers.
      const named = (id: string) =>
        (anchored ? undefined : cells.before[cellIndex(cells.before, id)]) ??
        cells.after.find((cell) => cell.id === id);
      const keys = (anchored?.length ? anchored : elementIds.flatMap((id) => named(id) ?? [])).map(({ key }) => key);
      return { elementIds: keys.flatMap(elementIdsOf), differences: keys.flatMap((key) => idsByKey.get(key) ?? []) };
    },
    restore: (ids, side, current) => restoreCells(chosen(ids), cells, side, new NotebookFile(current)),
  };
}

function rowOf(cell: Cell | undefined) {
  if (!cell) return undefined;
  const outputs = rawOutputs(cell).length > 0 ? JSON.stringify(describeOutputs(outputsOf(cell))) : undefined;
  return {
    type: cell.type,
    source: excerpt(cell.source, maxDescribed),
    outputs: outputs && excerpt(outputs, maxDescribed),
  };
}

function restoreCells(
  differences: CellDifference[],
  cells: Record<"before" | "after", readonly Cell[]>,
  side: "before" | "after",
  file: NotebookFile,
): string {
  const now = withEitherKey(matchCells(cells.after, file.cells), matchCells(cells.before, file.cells), cells.after);
  const [is, takenIds] = [byKey(now), new Set(now.map(({ id }) => id))];
  const [placed, replaced] = [new Set<number>(), new Map<number, Cell>()];
  for (const difference of differences) {
    const { key, before, after, moved, edited, otherOutputs } = difference;
    const [wanted, current] = [difference[side], is.get(key)];
    const isKnown = current ? [before, after].some((cell) => cell && sameContent(cell, current)) : !before || !after;
    if (!isKnown) throw new Error(t.undo.reasons.changed);
    if (moved || !before || !after) placed.add(key);
    if (wanted && current && (edited || otherOutputs)) replaced.set(key, file.adopt(wanted, current.id));
    if (wanted && !current)
      replaced.set(key, file.adopt(wanted, takenIds.has(wanted.id) ? file.newCell("code", "").id : wanted.id));
  }
  return file.serialize(placeAsIn(cells[side], now, placed).map((cell) => replaced.get(cell.key) ?? cell));
}
