import { t } from "../../ui/i18n";
import type { SurfaceModule } from "../contract";

const pdf: SurfaceModule = (bridge) => {
  bridge.registerSource({
    id: "pdf",
    label: t.pdf.label,
    icon: "M6 3h8l5 5v13H6zM14 3v5h5M10 18v-6h2.5a2 2 0 0 1 0 4H10",
    order: 40,
    accepts: (path) => /\.pdf$/i.test(path),
    content: "bytes",
    maxBytes: 128 * 2 ** 20,
    operations: {},
    mount: async (container, document) => {
      const { mountPdf } = await import("./mount");
      return mountPdf(container, document, (selection) => bridge.publish("pdf", selection, document.path));
    },
  });
};

export default pdf;
