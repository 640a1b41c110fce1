import type { NoteMark, SurfaceSelection, SurfaceView } from "../contract";
import { preview } from "../kit/excerpt";
import { isStale } from "./cell";
import { describePage, describeSelection, picturesOf } from "./describe";
import { withImages } from "./images";
import type { Kernel } from "./kernel";
import type { Notebook } from "./notebook";
import { applyOperations, revert } from "./operations";
import { runMethods } from "./run-tool";
import { anchorNote, notedCells, pickedBy, relocateNote, selectionOf } from "./selection";
import { cellId, cellIndex, requireIndex, StaleEditGuard } from "./stale-edits";

/** The notebook as the bridge sees it. */
export function notebookView(
  notebook: Notebook,
  kernel: Kernel,
  publish: (selection: SurfaceSelection | null) => void,
) {
  const { document } = notebook;
  const guard = new StaleEditGuard(document.seen);

  let published = notebook.get();
  const stopPublishing = notebook.subscribe(() => {
    const { cells, selected, passage } = notebook.get();
    if (selected === published.selected && passage === published.passage) return;
    published = notebook.get();
    publish(selectionOf(document.path, cells, { indexes: notebook.selectedIndexes, passage }));
  });

  const keysOf = (ids: string[]) => {
    const { cells } = notebook.get();
    return ids.flatMap((id) => cells[cellIndex(cells, id)]?.key ?? []);
  };

  return {
    serialize: () => kernel.serialize(),
    reload: (text) => kernel.reload(text),
    methods: runMethods(notebook, kernel),
    isEditing: () => notebook.isTyping,
    commitEdit: () => notebook.endTyping(),
    async prepare(selection, paging) {
      const { cells } = notebook.get();
      const { indexes, passage } = pickedBy(cells, selection);
      return { ...selection, ...(await withImages(describeSelection(cells, indexes, passage, guard, paging))) };
    },
    hasPicture(selection) {
      const { cells } = notebook.get();
      return pickedBy(cells, selection).indexes.some((index) => picturesOf(cells, index).length > 0);
    },
    anchor(selection) {
      const { cells } = notebook.get();
      return anchorNote(cells, pickedBy(cells, selection));
    },
    relocate(_, anchor) {
      const { cells } = notebook.get();
      return selectionOf(document.path, cells, relocateNote(cells, anchor));
    },
    findEdited(_, anchor) {
      const { cells } = notebook.get();
      const noted = new Set(notedCells(cells, anchor));
      return cells.flatMap((cell, index) => (noted.has(cell) ? cellId(cells, index) : []));
    },
    markNotes(marks) {
      const notes = new Map<number, NoteMark[]>();
      for (const mark of marks) {
        for (const key of keysOf(mark.elementIds)) notes.set(key, [...(notes.get(key) ?? []), mark]);
      }
      notebook.markNotes(notes);
    },
    async read({ ids, offset, limit, picture }) {
      const { cells, file } = notebook.get();
      const indexes = ids?.map((id) => requireIndex(cells, id)) ?? [...cells.keys()];
      const page = describePage(cells, indexes.slice(offset, offset + limit), guard);
      const remarks = [`code is ${preview(file.language)}; outputs are as last saved`];
      const { status } = kernel.get();
      if (status !== "off") remarks.push(`its kernel, which notebook_run shares with the user, is ${status}`);
      if (!picture && page.pictures.length > 0) remarks.push("ask for a picture to see the images");
      return {
        ...(picture ? await withImages(page) : { elements: page.elements }),
        total: indexes.length,
        notes: remarks,
      };
    },
    apply(operations) {
      const { file, cells: before } = notebook.get();
      const { cells, created, changed, remarks, touched } = applyOperations(file, before, operations, guard);
      notebook.commit(cells, touched);
      const stale = cells.flatMap((cell, index) =>
        touched.has(cell.key) && isStale(cell) ? cellId(cells, index) : [],
      );
      if (stale.length > 0) remarks.push(`nothing was run, so the outputs of ${stale.join(", ")} are stale`);
      return {
        created,
        changed,
        notes: remarks,
        undo: () => notebook.commit(revert(before, cells, notebook.get().cells)),
      };
    },
    focus(ids) {
      const { cells } = notebook.get();
      const keys = keysOf(ids);
      if (keys.length > 0) {
        notebook.selectMany(keys);
        notebook.reveal(false);
      }
      return ids.filter((id) => cellIndex(cells, id) >= 0);
    },
    unmount() {
      kernel.close();
      stopPublishing();
      publish(null);
    },
  } satisfies SurfaceView;
}
