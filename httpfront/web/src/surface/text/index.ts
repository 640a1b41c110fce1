import { t } from "../../ui/i18n";
import type { SurfaceModule } from "../contract";
import { isMarkdownPath } from "./paths";

const text: SurfaceModule = (bridge) => {
  bridge.registerSource({
    id: "text",
    label: t.text.label,
    icon: "M6 3h8l5 5v13H6zM14 3v5h5M9 13h7M9 17h7",
    order: 1000,
    accepts: () => true,
    maxBytes: 16 * 2 ** 20,
    operations: {},
    showsComparison: (path) => (isMarkdownPath(path) ? "offered" : "never"),
    compare: async (versions) => (await import("./compare")).compareText(versions),
    mount: async (container, document) => (await import("./mount")).mountText(container, document, bridge),
  });
};

export default text;
