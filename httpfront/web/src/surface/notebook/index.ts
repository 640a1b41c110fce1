import { t } from "../../ui/i18n";
import type { SurfaceModule } from "../contract";
import { blankNotebook } from "./blank";

const notebook: SurfaceModule = (bridge) => {
  bridge.registerSource({
    id: "notebook",
    label: t.notebook.label,
    icon: "M6 3h14v18H6zM3 8h5M3 12h5M3 16h5M12 8h4M12 12h4",
    order: 30,
    accepts: (path) => /\.ipynb$/i.test(path),
    blank: { name: "notebook.ipynb", content: () => blankNotebook },
    maxBytes: 64 * 2 ** 20,
    operations: {
      update:
        '{id, fields:{source?, type?}} replaces a cell\'s whole source, or its type: "code", "markdown" or "raw". An id is a cell\'s own, or "#1" for the first cell as the operations before this one left the order. Nothing is run: old outputs stay, marked stale, until notebook_run runs the cell.',
      add: '{source, type?, before? | after?} inserts a cell ("code" by default) beside the cell with that id, or at the end.',
      move: "{id, before | after} moves a cell beside the cell with that id.",
      delete: "{id} removes a cell and its outputs.",
    },
    compare: async (versions) => (await import("./compare/comparison")).compareNotebooks(versions),
    mount: async (container, document) => (await import("./mount")).mountNotebook(container, document, bridge),
  });
};

export default notebook;
