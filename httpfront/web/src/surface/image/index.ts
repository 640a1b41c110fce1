import { t } from "../../ui/i18n";
import { imageType } from "../../ui/images";
import type { SurfaceModule } from "../contract";

const image: SurfaceModule = (bridge) => {
  bridge.registerSource({
    id: "image",
    label: t.common.image,
    icon: "M4 4h16v16H4zM4 16l5-5l7 9M14 17l3-3l3 3M15.5 8.5h.01",
    // The text source has the same, and is registered after this one. So a file that another source took stays its.
    order: 1000,
    // An SVG is also text to edit, so the text view shows it.
    accepts: (path) => imageType(path) !== undefined && !/\.svg$/i.test(path),
    content: "bytes",
    maxBytes: 64 * 2 ** 20,
    operations: {},
    mount: async (container, document) => {
      const { mountImage } = await import("./mount");
      return mountImage(container, document, (selection) => bridge.publish("image", selection, document.path));
    },
  });
};

export default image;
