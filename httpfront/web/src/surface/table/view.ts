import type { SurfaceDocument, SurfaceSelection, SurfaceView } from "../contract";
import { clip, parseAddress, type Range } from "./address";
import { Anchors, hashTable, type TableAnchor } from "./anchors";
import { describeSelection, scatteredId } from "./describe";
import { revert } from "./edits";
import { applyOperations } from "./operations";
import { readPage } from "./read-page";
import { type CellKeys, keysOf, rangesOfKeys } from "./selection";
import { serializeSheet } from "./sheet";
import { StaleEditGuard } from "./stale-edits";
import { summarize } from "./summary";
import type { Table } from "./table";

/** The table as the bridge sees it. */
export function tableView(
  table: Table,
  document: SurfaceDocument,
  publish: (selection: SurfaceSelection | null) => void,
) {
  const guard = new StaleEditGuard(document.seen);
  const anchors = new Anchors();
  const known = new Map<string, CellKeys[]>();
  /** The cells of a scattered selection that is current, or was sent or noted since the file was opened. */
  const scattered = (id: string) => {
    if (parseAddress(id, table.get().sheet)) return undefined;
    const [current, earlier] = [table.pickedRanges, known.get(id)];
    return id === scatteredId(current) ? current : earlier && rangesOfKeys(table.get().sheet, earlier);
  };
  const remember = (ranges: Range[]) => {
    const id = scatteredId(ranges);
    if (id) known.set(id, keysOf(table.get().sheet, ranges));
  };
  const rangesOf = (id: string) => scattered(id) ?? [parseAddress(id, table.get().sheet) ?? []].flat();
  const rangesIn = ({ elements }: SurfaceSelection) => elements.flatMap(({ id }) => rangesOf(id));

  let published = table.get().selection;
  const unsubscribe = table.subscribe(() => {
    if (table.get().selection === published) return;
    published = table.get().selection;
    publish(summarize(document.path, table.get(), table.pickedRanges));
  });

  return {
    serialize: () => serializeSheet(table.get().sheet),
    reload: (text) => table.reload(text),
    isEditing: () => table.get().typing !== undefined,
    commitEdit: () => table.finishTyping(),
    prepare(selection) {
      const ranges = rangesIn(selection);
      remember(ranges);
      return ranges.length > 0
        ? { ...selection, elements: describeSelection(table.get().sheet, ranges, guard) }
        : selection;
    },
    anchor: (selection) => anchors.anchor(table.get().sheet, rangesIn(selection)),
    relocate(selection, stored) {
      const [{ sheet }, anchor] = [table.get(), stored as TableAnchor];
      const ranges = anchors.find(sheet, anchor);
      if (!ranges) return anchor.table !== undefined && anchor.table === hashTable(sheet) ? selection : null;
      remember(ranges);
      return summarize(document.path, table.get(), ranges);
    },
    markNotes: (marks) =>
      table.mark(marks.map(({ number, sent, elementIds }) => ({ number, sent, ranges: elementIds.flatMap(rangesOf) }))),
    read: (request) => readPage(table.get().sheet, request, guard, scattered),
    apply(operations) {
      const before = table.get().sheet;
      const { sheet, created, changed, remarks, touched } = applyOperations(before, operations, guard);
      table.commit(sheet, touched);
      return { created, changed, notes: remarks, undo: () => table.commit(revert(before, sheet, table.get().sheet)) };
    },
    focus(ids) {
      const { sheet } = table.get();
      const found = ids.filter((id) => rangesOf(id).some((range) => clip(range, sheet)));
      if (found.length > 0) table.show(found.flatMap(rangesOf));
      return found;
    },
    unmount() {
      unsubscribe();
      publish(null);
    },
  } satisfies SurfaceView;
}
