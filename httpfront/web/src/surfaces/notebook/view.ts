import { displayName, preview } from "../../editing/excerpt";
import type { SurfaceDocument, SurfaceSelection, SurfaceView } from "../../surface/contract";
import { isStale } from "./cell";
import { describePage, describeSelection } from "./describe";
import { withImages } from "./images";
import type { Notebook } from "./notebook";
import { applyOperations, revert } from "./operations";
import { cellId, cellIndex, requireIndex, Sight } from "./sight";

/** The notebook as the bridge sees it. */
export function notebookView(
  notebook: Notebook,
  document: SurfaceDocument,
  publish: (selection: SurfaceSelection | null) => void,
) {
  const sight = new Sight(document.seen);
  const resource = { path: document.path, display: displayName(document.path) };

  let published = notebook.get();
  const stopPublishing = notebook.subscribe(() => {
    const { cells, selected, passage } = notebook.get();
    if (selected === published.selected && passage === published.passage) return;
    published = notebook.get();
    const elements = cells.flatMap(({ key, type, source }, index) =>
      selected.has(key) ? { id: cellId(cells, index), type, text: preview(passage?.text ?? source) } : [],
    );
    publish(elements.length > 0 ? { resource, elements } : null);
  });

  return {
    serialize: () => notebook.serialize(),
    reload: (text) => notebook.reload(text),
    async prepare(selection, paging) {
      const { cells, passage } = notebook.get();
      return {
        ...selection,
        ...(await withImages(describeSelection(cells, notebook.selectedIndexes, passage, sight, paging))),
      };
    },
    async read({ ids, offset, limit, picture }) {
      const { cells, file } = notebook.get();
      const indexes = ids?.map((id) => requireIndex(cells, id)) ?? [...cells.keys()];
      const page = describePage(cells, indexes.slice(offset, offset + limit), sight);
      const notes = [`code is ${preview(file.language)}; outputs are as last saved`];
      if (!picture && page.pictures.length > 0) notes.push("ask for a picture to see the images");
      return { ...(picture ? await withImages(page) : { elements: page.elements }), total: indexes.length, notes };
    },
    apply(operations) {
      const { file, cells: before } = notebook.get();
      const { cells, created, changed, notes, touched } = applyOperations(file, before, operations, sight);
      notebook.commit(cells, touched);
      const stale = cells.flatMap((cell, index) =>
        touched.has(cell.key) && isStale(cell) ? cellId(cells, index) : [],
      );
      if (stale.length > 0) notes.push(`nothing was run, so the outputs of ${stale.join(", ")} are stale`);
      return { created, changed, notes, undo: () => notebook.commit(revert(before, cells, notebook.get().cells)) };
    },
    focus(ids) {
      const { cells } = notebook.get();
      const keys = ids.flatMap((id) => cells[cellIndex(cells, id)]?.key ?? []);
      if (keys.length > 0) {
        notebook.selectMany(keys);
        notebook.reveal(false);
      }
      return ids.filter((id) => cellIndex(cells, id) >= 0);
    },
    unmount() {
      stopPublishing();
      publish(null);
    },
  } satisfies SurfaceView;
}
