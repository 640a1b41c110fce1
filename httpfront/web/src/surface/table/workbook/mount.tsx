import type { SurfaceDocument, SurfaceView } from "../../contract";
import { draw } from "../../kit/render";
import type { Publish } from "../view";
import { loadWorkbook } from "./load";
import { workbookView } from "./view";
import { WorkbookView } from "./WorkbookView";
import { Workbook } from "./workbook";

/** The user sees a large workbook's first rows at once. The bridge, and so the agent, gets the view only with all of them. */
export async function mountWorkbook(
  container: HTMLElement,
  document: SurfaceDocument,
  publish: Publish,
): Promise<SurfaceView> {
  const workbook = new Workbook(document.path);
  const file = () => document.bytes ?? new Blob();
  const remove = draw(container, <WorkbookView workbook={workbook} />);
  try {
    workbook.load(await loadWorkbook(file(), (sheets) => workbook.load(sheets, false)));
  } catch (error) {
    remove();
    throw error;
  }
  const view = workbookView(workbook, document, publish);
  return {
    ...view,
    reload: async () => workbook.load(await loadWorkbook(file())),
    unmount() {
      view.unmount();
      remove();
    },
  };
}
