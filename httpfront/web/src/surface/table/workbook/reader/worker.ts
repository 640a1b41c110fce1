/** Reads one workbook away from the page, which would stand still for seconds. */

import { type Cause, Unreadable } from "./failure";
import { readWorkbook, type SheetData } from "./read";

export interface Job {
  file: Blob;
  wantsFirstRows: boolean;
}

export type Report = { sheets: SheetData[]; isComplete: boolean } | { cause: Cause };

const report = (message: Report) => postMessage(message);

addEventListener("message", ({ data: { file, wantsFirstRows } }: MessageEvent<Job>) => {
  readWorkbook(file, wantsFirstRows ? (sheets) => report({ sheets, isComplete: false }) : undefined).then(
    (sheets) => report({ sheets, isComplete: true }),
    (error) => report({ cause: error instanceof Unreadable ? error.cause : "damaged" }),
  );
});
