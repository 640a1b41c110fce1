import { report } from "../../state/notices";
import { openDialog } from "../../ui/Dialog";
import type { SectionName } from "./section-name";

/** The code of the settings is loaded when they are first opened. */
export function openSettings(section?: SectionName): void {
  import("./SettingsDialog").then(({ SettingsDialog }) => openDialog(<SettingsDialog first={section} />), report);
}
