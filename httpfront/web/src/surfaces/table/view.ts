import { displayName } from "../../editing/excerpt";
import type { SurfaceDocument, SurfaceSelection, SurfaceView } from "../../surface/contract";
import { clip, parseAddress, type Range } from "./address";
import { describeSelection, outline, readPage, scatteredId } from "./describe";
import { revert } from "./edits";
import { applyOperations } from "./operations";
import { relocate } from "./selection";
import { type Sheet, serializeSheet } from "./sheet";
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
  const sent = new Map<string, { sheet: Sheet; ranges: Range[] }>();
  /** The cells of a scattered selection that is current, or was sent since the file was opened. */
  const scattered = (id: string) => {
    const earlier = sent.get(id);
    if (parseAddress(id, table.get().sheet)) return undefined;
    if (id === scatteredId(table.ranges)) return table.ranges;
    return earlier && relocate(earlier.sheet, table.get().sheet, earlier.ranges);
  };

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
      const [{ sheet }, { ranges }] = [table.get(), table];
      const id = scatteredId(ranges);
      if (id) sent.set(id, { sheet, ranges });
      return { ...selection, elements: describeSelection(sheet, ranges, sight) };
    },
    read: (request) => readPage(table.get().sheet, request, sight, scattered),
    apply(operations) {
      const before = table.get().sheet;
      const { sheet, created, changed, notes, touched } = applyOperations(before, operations, sight);
      table.commit(sheet, touched);
      return { created, changed, notes, undo: () => table.commit(revert(before, sheet, table.get().sheet)) };
    },
    focus(ids) {
      const { sheet } = table.get();
      const rangesOf = (id: string) => scattered(id) ?? [parseAddress(id, sheet) ?? []].flat();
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
