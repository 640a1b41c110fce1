import type { SurfaceDocument, SurfaceSelection, SurfaceView } from "../contract";
import { rendered } from "../kit/render";
import { PdfView } from "./screen/PdfView";
import { openView } from "./view";

export async function mountPdf(
  container: HTMLElement,
  document: SurfaceDocument,
  publish: (selection: SurfaceSelection | null) => void,
): Promise<SurfaceView> {
  const { view, viewer } = await openView(document, publish);
  return rendered(view, container, <PdfView viewer={viewer} />);
}
