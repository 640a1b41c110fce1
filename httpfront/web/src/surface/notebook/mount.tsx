import type { SurfaceBridge, SurfaceDocument, SurfaceView } from "../contract";
import { rendered } from "../kit/render";
import { CellList } from "./CellList";
import { KernelNotices } from "./KernelNotices";
import { Kernel } from "./kernel";
import { Notebook } from "./notebook";
import { Toolbar } from "./Toolbar";
import { notebookView } from "./view";
import "../../ui/note-marks.css";
import "./notebook.css";

export function mountNotebook(container: HTMLElement, document: SurfaceDocument, bridge: SurfaceBridge): SurfaceView {
  const notebook = new Notebook(document);
  const kernel = new Kernel(notebook, bridge);
  return rendered(
    notebookView(notebook, kernel, (selection) => bridge.publish("notebook", selection, document.path)),
    container,
    <div className="editing-surface">
      <Toolbar notebook={notebook} kernel={kernel} />
      <CellList notebook={notebook} kernel={kernel} />
      <KernelNotices notebook={notebook} kernel={kernel} />
    </div>,
  );
}
