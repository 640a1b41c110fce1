import type { SurfaceDocument, SurfaceSelection, SurfaceView } from "../contract";
import { prepareSelection } from "./describe";
import { openPdf } from "./open";
import { idOf, partsIn } from "./parts";
import { readPdf } from "./read";
import { Viewer } from "./viewer";
import { Viewport } from "./viewport";

/** A file that is caught half written cannot be shown, which ends its view. The next view starts where that one was. */
const viewports = new WeakMap<SurfaceDocument, Viewport>();

/** What the bridge calls, and what the screen shows. */
export async function openView(
  document: SurfaceDocument,
  publish: (selection: SurfaceSelection | null) => void,
): Promise<{ view: SurfaceView; viewer: Viewer }> {
  const pdf = await openPdf(document.bytes);
  const viewport = viewports.get(document) ?? new Viewport();
  viewports.set(document, viewport);
  viewport.setPages(pdf.pageCount, await pdf.size(1).catch(() => undefined));
  const viewer = new Viewer(pdf, document.path, viewport, publish);
  let isMounted = true;

  const view: SurfaceView = {
    async reload() {
      await viewer.replace(await openPdf(document.bytes));
      if (!isMounted) viewer.close();
    },
    // Dragging is no edit, so the file may change meanwhile.
    isEditing: () => false,
    prepare: (selection, _, urgent) => prepareSelection(viewer.pdf, selection, urgent),
    hasPicture: () => true,
    read: (request) => readPdf(viewer.pdf, request),
    async focus(ids) {
      const parts = await partsIn(viewer.pdf, ids);
      if (parts[0]) await Promise.all([viewer.select(parts), viewport.reveal(viewer.pdf, parts[0])]);
      return parts.map(idOf);
    },
    focusLine(page) {
      viewport.goTo(page);
      void viewer.select([]);
    },
    anchor: ({ elements }) => viewer.get().pointers.anchorOf(elements.map(({ id }) => id)),
    async relocate(_, anchor) {
      const { pointers } = viewer.get();
      return pointers.selectionOf(await pointers.find(anchor));
    },
    findEdited: async (_, anchor) => (await viewer.get().pointers.findEdited(anchor)).map(idOf),
    revisit: (_, anchor) => viewer.get().pointers.revisit(anchor),
    setOnScreen(isOnScreen) {
      if (!isOnScreen) return;
      viewer.update({ wasOnScreen: true });
      viewport.moveTo();
    },
    markNotes: (notes) => viewer.update({ notes }),
    unmount() {
      isMounted = false;
      viewer.close();
    },
  };
  return { view, viewer };
}
