import { report } from "../../state/notices";

type Dialogs = typeof import("./dialogs");

/** The dialogs' code is loaded when one is first opened. */
export function withTaskDialogs(open: (dialogs: Dialogs) => void): void {
  import("./dialogs").then(open).catch(report);
}
