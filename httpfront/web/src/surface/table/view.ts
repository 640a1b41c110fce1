import type { SurfaceDocument, SurfaceSelection, SurfaceView } from "../contract";
import { unkept } from "../kit/read-values";
import { clip, parseAddress, rangeId, requireAddress } from "./address";
import { Anchors, hashTable, type TableAnchor } from "./anchors";
import { describeSelection } from "./describe";
import type { EditableTable } from "./editable-table";
import { revert } from "./edits";
import { applyOperations } from "./operations";
import type { Range } from "./range";
import { readPage } from "./read-page";
import { isScatteredId, ScatteredIds } from "./scattered";
import { type CellKeys, keysOf, rangesOfKeys } from "./selection";
import { serializeSheet } from "./sheet";
import { StaleEditGuard } from "./stale-edits";
import { summarize } from "./summary";
import type { Table } from "./table";

export type Publish = (selection: SurfaceSelection | null) => void;

/** Selecting, noting and reading a table, as the bridge sees them. */
export function readOnlyView(
  table: Table,
  { path, seen }: SurfaceDocument,
  publish: Publish,
  guard = new StaleEditGuard(unkept),
) {
  const anchors = new Anchors();
  const scattered = new ScatteredIds(table, anchors, seen);
  const rangesOf = (id: string): Range[] =>
    isScatteredId(id) ? (scattered.find(id) ?? []) : [parseAddress(id, table.get().sheet) ?? []].flat();
  const rangesIn = ({ elements }: SurfaceSelection) => elements.flatMap(({ id }) => rangesOf(id));

  /** Gives nothing for an address, and refuses a scattered selection that cannot be found. */
  function requireScattered(id: string): Range[] | undefined {
    const ranges = isScatteredId(id) ? scattered.find(id) : undefined;
    if (ranges || !isScatteredId(id)) return ranges;
    throw new Error(`some rows of "${id}" have changed or gone since it was selected; use addresses from surface_read`);
  }

  let published = table.get().selection;
  function publishSelection(): void {
    published = table.get().selection;
    const ranges = table.pickedRanges;
    publish(summarize(path, table.get(), ranges, scattered.create(ranges)));
  }
  const unsubscribe = table.subscribe(() => table.get().selection === published || publishSelection());

  const view = {
    prepare(selection) {
      const ranges = rangesIn(selection);
      if (ranges.length === 0) return selection;
      const elements = describeSelection(table.get().sheet, ranges, guard, scattered.keep(selection, ranges));
      return { ...selection, elements };
    },
    anchor: (selection, urgent) => anchors.anchor(table.get().sheet, rangesIn(selection), urgent),
    relocate(selection, stored) {
      const [{ sheet }, anchor] = [table.get(), stored as TableAnchor];
      const ranges = anchors.find(sheet, anchor);
      if (!ranges) return anchor.table !== undefined && anchor.table === hashTable(sheet) ? selection : null;
      return summarize(path, table.get(), ranges, scattered.keep(selection, ranges));
    },
    findEdited(_, anchor) {
      const { sheet } = table.get();
      return anchors.findEdited(sheet, anchor as TableAnchor).ranges.map((range) => rangeId(sheet, range));
    },
    markNotes: (marks) =>
      table.mark(marks.map(({ number, sent, elementIds }) => ({ number, sent, ranges: elementIds.flatMap(rangesOf) }))),
    read(request) {
      const { sheet } = table.get();
      return readPage(sheet, request, guard, (id) => requireScattered(id) ?? [requireAddress(id, sheet)]);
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
  return { view, publishSelection, scattered, requireScattered };
}

/** A table of delimited text as the bridge sees it. */
export function tableView(table: EditableTable, document: SurfaceDocument, publish: Publish) {
  const guard = new StaleEditGuard(document.seen);
  const { view, scattered, requireScattered } = readOnlyView(table, document, publish, guard);
  return {
    ...view,
    serialize: () => serializeSheet(table.get().sheet),
    reload: (text) => table.reload(text),
    isEditing: () => table.get().typing !== undefined,
    commitEdit: () => table.finishTyping(),
    apply(operations) {
      const before = table.get().sheet;
      const used = new Map<string, CellKeys[]>();
      const { sheet, created, changed, remarks, touched } = applyOperations(before, operations, guard, (id) => {
        const ranges = requireScattered(id);
        if (ranges) used.set(id, keysOf(before, ranges));
        return ranges;
      });
      table.commit(sheet, touched);
      // The edit may have changed the very values by which another page would recognise these rows.
      for (const [id, keys] of used) scattered.record(id, rangesOfKeys(sheet, keys));
      return { created, changed, notes: remarks, undo: () => table.commit(revert(before, sheet, table.get().sheet)) };
    },
  } satisfies SurfaceView;
}
