import type { PickerEvents, Report } from "../protocol";

/** Only Easel's page can frame a preview, so the parent needs no check. In a tab of its own, the picker does nothing. */
export const isFramed = parent !== window && parent === top;

// The app may assign to `parent`.
const easel = parent;

export function post(report: Report): void {
  easel.postMessage(report, "*");
}

export function report<E extends keyof PickerEvents>(event: E, detail: PickerEvents[E]): void {
  post({ easel: 1, event, detail } as Report);
}

export const isFromEasel = ({ source, data }: MessageEvent) => source === easel && data?.easel === 1;
