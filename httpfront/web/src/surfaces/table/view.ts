import { displayName } from "../../editing/excerpt";
import type { SurfaceDocument, SurfaceSelection, SurfaceView } from "../../surface/contract";
import { clip, parseAddress, type Range } from "./address";
import { describeSelection, outline, readPage, scatteredId } from "./describe";
import { revert } from "./edits";
import { applyOperations } from "./operations";
import { relocate } from "./selection";
import { serializeSheet } from "./sheet";
import { Sight } from "./sight";
import type { Table } from "./table";

/** The table as the bridge sees it. */
export function tableView(
  table: Table,
  document: SurfaceDocument,
  publish: (selection: SurfaceSelection | null) => void,
) {
  const sight = new Sight(document.seen);
  const resource = { path: document.path, display: displayName(document.path) };
  let sent = { sheet: table.get().sheet, ranges: [] as Range[] };
  const lastSent = () => relocate(sent.sheet, table.get().sheet, sent.ranges);

  let published = table.get().selection;
  const unsubscribe = table.subscribe(() => {
    const { sheet, selection } = table.get();
    if (selection === published) return;
    const elements = outline(sheet, table.ranges);
    published = selection;
    publish(elements.length > 0 ? { resource, elements } : null);
  });

  return {
    serialize: () => serializeSheet(table.get().sheet),
    reload: (text) => table.reload(text),
    prepare(selection) {
      sent = { sheet: table.get().sheet, ranges: table.ranges };
      return { ...selection, elements: describeSelection(sent.sheet, sent.ranges, sight) };
    },
    read: (request) => readPage(table.get().sheet, request, sight, lastSent),
    apply(operations) {
      const before = table.get().sheet;
      const { sheet, created, changed, notes, touched } = applyOperations(before, operations, sight);
      table.commit(sheet, touched);
      return { created, changed, notes, undo: () => table.commit(revert(before, sheet, table.get().sheet)) };
    },
    focus(ids) {
      const { sheet } = table.get();
      const rangesOf = (id: string) => (id === scatteredId ? lastSent() : [parseAddress(id, sheet) ?? []].flat());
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
