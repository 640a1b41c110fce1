import { t } from "../../ui/i18n";
import type { SurfaceModule } from "../contract";

const preview: SurfaceModule = (bridge) => {
  bridge.registerSource({
    id: "preview",
    label: t.preview.label,
    icon: "M3 5h18v14H3zM3 9h18M6 7h.01M9 7h.01",
    // The text source has the same, and is registered after this one. So a file that another source took stays its.
    order: 1000,
    accepts: (path) => /\.html?$/i.test(path),
    acceptsAddress: (address) => /^https?:/.test(address),
    rendersText: true,
    maxBytes: 64 * 2 ** 20,
    operations: {},
    mount: async (container, document) => (await import("./mount")).mountPreview(container, document, bridge),
  });
};

export default preview;
