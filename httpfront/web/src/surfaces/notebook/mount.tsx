import { rendered } from "../../editing/render";
import type { SurfaceDocument, SurfaceSelection, SurfaceView } from "../../surface/contract";
import { CellList } from "./CellList";
import { Notebook } from "./notebook";
import { Toolbar } from "./Toolbar";
import { notebookView } from "./view";
import "./notebook.css";

export function mountNotebook(
  container: HTMLElement,
  document: SurfaceDocument,
  publish: (selection: SurfaceSelection | null) => void,
): SurfaceView {
  const notebook = new Notebook(document);
  return rendered(
    notebookView(notebook, document, publish),
    container,
    <div className="editing-surface">
      <Toolbar notebook={notebook} />
      <CellList notebook={notebook} />
    </div>,
  );
}
