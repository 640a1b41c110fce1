import { t } from "../../../ui/i18n";
import type { SurfaceModule } from "../../contract";

export const registerWorkbook: SurfaceModule = (bridge) => {
  bridge.registerSource({
    id: "workbook",
    label: t.workbook.label,
    icon: "M4 4h16v16H4zM4 9h16M4 14h16M10 4v10M8 17h3",
    order: 21,
    accepts: (path) => /\.xls[xm]$/i.test(path),
    content: "bytes",
    maxBytes: 32 * 2 ** 20,
    operations: {},
    async compare({ bytes = {} }) {
      const [{ loadWorkbook }, { compareWorkbooks }] = await Promise.all([import("./load"), import("./comparison")]);
      const [before = [], after = []] = await Promise.all(
        [bytes.before, bytes.after].map((file) => file && loadWorkbook(file)),
      );
      return compareWorkbooks(before, after);
    },
    mount: async (container, document) => {
      const { mountWorkbook } = await import("./mount");
      return mountWorkbook(container, document, (selection) => bridge.publish("workbook", selection, document.path));
    },
  });
};
