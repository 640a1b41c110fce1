import { t } from "../../../ui/i18n";
import { type Cause, limits } from "./reader/failure";
import type { Job, Report } from "./reader/worker";
import { type BookSheet, sheetOf } from "./sheets";

/** `onFirstRows` gets the start of each sheet of a large workbook, while the rest is being read. */
export function loadWorkbook(file: Blob, onFirstRows?: (sheets: BookSheet[]) => void): Promise<BookSheet[]> {
  const worker = new Worker(new URL("./reader/worker.ts", import.meta.url), { type: "module" });
  const { promise, resolve, reject } = Promise.withResolvers<BookSheet[]>();
  worker.onmessage = ({ data }: MessageEvent<Report>) => {
    if ("cause" in data) reject(new Error(reasons()[data.cause]));
    else if (data.isComplete) resolve(data.sheets.map(sheetOf));
    else onFirstRows?.(data.sheets.map(sheetOf));
  };
  worker.onerror = () => reject(new Error(t.workbook.readerFailed));
  worker.postMessage({ file, wantsFirstRows: onFirstRows !== undefined } satisfies Job);
  return promise.finally(() => worker.terminate());
}

const reasons = (): Record<Cause, string> => ({
  protected: t.workbook.protected,
  oldFormat: t.workbook.oldFormat,
  damaged: t.workbook.damaged,
  tooMuchXml: t.workbook.tooMuchXml(limits.xmlBytes / 2 ** 20),
  tooManyCells: t.workbook.tooManyCells(limits.cells),
});
