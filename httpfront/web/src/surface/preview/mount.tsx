import { language, t } from "../../ui/i18n";
import type { SurfaceBridge, SurfaceDocument, SurfaceSelection, SurfaceView } from "../contract";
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
  return rendered(
    previewView(preview, publish),
    container,
    <PreviewView preview={preview} actions={actions} open={bridge.open} />,
  );
}
