/** The picker's way to Easel: messages to the page around its frame, or a function of the host's browser. */

import type { PickerEvents, Report } from "../protocol";
import { isLoopback } from "../urls";

/** The host's browser gives this to every document. bridge/browser/internal/webpage/picker.go has the same names. */
const { __easelReport: toHost } = window as { __easelReport?: (json: string) => void };
Reflect.deleteProperty(window, "__easelReport");
export const entryName = Symbol.for("easel.picker");

/** In the host's browser it leaves other sites alone. A document without an address is its parent's. */
export const isHosted = toHost !== undefined && (!/^https?:/.test(location.href) || isLoopback(location.hostname));

/** Only Easel's page can frame a preview, so the parent needs no check. In a tab of its own, the picker does nothing. */
export const isFramed = !toHost && !(entryName in window) && parent !== window && parent === top;

// The app may assign to `parent`.
const easel = parent;
const { stringify } = JSON;

export function post(report: Report): void {
  if (toHost) toHost(stringify(report));
  else easel.postMessage(report, "*");
}

export function report<E extends keyof PickerEvents>(event: E, detail: PickerEvents[E]): void {
  post({ easel: 1, event, detail } as Report);
}

export const isFromEasel = ({ source, data }: MessageEvent) => source === easel && data?.easel === 1;
