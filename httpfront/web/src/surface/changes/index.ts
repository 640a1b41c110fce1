import { parseChangesAddress } from "../../ui/diff/address";
import { t } from "../../ui/i18n";
import type { SurfaceModule } from "../contract";

const changes: SurfaceModule = (bridge) => {
  bridge.registerSource({
    id: "changes",
    label: t.changes.label,
    icon: "M6 3h9l4 4v14H6zM12.5 8v6M9.5 11h6M9.5 17h6",
    order: -1,
    accepts: (path) => parseChangesAddress(path) !== undefined,
    sessionOf: (address) => parseChangesAddress(address)?.session,
    content: "none",
    operations: {},
    mount: async (container, document) => (await import("./mount")).mountChanges(container, document.path, bridge),
  });
};

export default changes;
