import { t } from "../../ui/i18n";
import type { Embedding, SurfaceModule } from "../contract";
import { manual } from "./manual";
import { isDrawing, isDrawingPicture } from "./paths";

const id = "excalidraw";

const blank = {
  type: "excalidraw",
  version: 2,
  source: "pi-easel",
  elements: [],
  appState: { viewBackgroundColor: "#ffffff" },
  files: {},
};

const embeddingIn = (path: string): Embedding => ({
  async extract(file) {
    const { formatOf, sceneIn } = await import("./embedded");
    // An empty file is a new drawing.
    return file.size === 0 ? "" : sceneIn(file, formatOf(path));
  },
  async embed(text, previous) {
    const [{ formatOf }, { renderWithScene }] = await Promise.all([import("./embedded"), import("./redraw")]);
    return renderWithScene(text, formatOf(path), previous);
  },
});

const canvas: SurfaceModule = (bridge) => {
  bridge.registerSource({
    id,
    label: t.canvas.label,
    icon: "M3 3h8v7H3zM17.5 14a3.5 3.5 0 1 0 0 7a3.5 3.5 0 0 0 0-7M7 10v5.5a2 2 0 0 0 2 2h5",
    order: 10,
    accepts: isDrawing,
    embedding: (path) => (isDrawingPicture(path) ? embeddingIn(path) : undefined),
    blank: {
      name: "drawing.excalidraw",
      content: (path) => (isDrawingPicture(path) ? "" : `${JSON.stringify(blank, null, 2)}\n`),
    },
    operations: manual,
    compare: async (versions) => (await import("./compare/comparison")).compareDrawings(versions),
    async mount(container, document) {
      const { mountCanvas } = await import("./view");
      return mountCanvas(container, document, (selection) => bridge.publish(id, selection, document.path));
    },
  });
};

export default canvas;
