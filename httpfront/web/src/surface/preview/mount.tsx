import { language, t } from "../../ui/i18n";
import type {
  DocumentPage,
  ReadRequest,
  SurfaceBridge,
  SurfaceDocument,
  SurfaceSelection,
  SurfaceView,
} from "../contract";
import { rendered } from "../kit/render";
import { PreviewView } from "./PreviewView";
import type { ProblemActions } from "./ProblemList";
import { Preview } from "./preview";
import { previewView, problemSelection } from "./view";
import "./preview.css";

export function mountPreview(container: HTMLElement, document: SurfaceDocument, bridge: SurfaceBridge): SurfaceView {
  const preview = new Preview(document, bridge);
  const publish = (selection: SurfaceSelection | null) => bridge.publish("preview", selection, document.path);
  const actions: ProblemActions = {
    select(problem) {
      preview.deselect();
      publish(null);
      publish(problemSelection(preview, problem));
    },
    async send(problem) {
      actions.select(problem);
      const body = JSON.stringify({ parts: [{ type: "text", text: t.preview.fixThis }], language });
      await bridge.request(`/session/${encodeURIComponent(document.sessionId)}/prompt_async`, { method: "POST", body });
    },
  };
  const view = previewView(preview, publish);

  /** Each session has a tab of its own, and the one on screen need not be that of the agent that reads. */
  async function read(request: ReadRequest): Promise<DocumentPage> {
    const { sessionId = document.sessionId } = request;
    if (sessionId !== document.sessionId) await preview.refresh();
    if (sessionId === document.sessionId || !preview.display.live) return view.read(request);
    const other = previewView(new Preview({ path: document.path, sessionId }, bridge, true), () => {});
    try {
      return await other.read(request);
    } finally {
      other.unmount();
    }
  }

  return rendered(
    { ...view, read, setOnScreen: (isOnScreen) => preview.display.setOnScreen(isOnScreen) },
    container,
    <PreviewView preview={preview} actions={actions} open={bridge.open} />,
  );
}
