/** What can be pointed at in a PDF, and its ids. */

import type { Region } from "../kit/picture";
import { isWithin, parseRegion, regionId } from "../kit/region";
import type { Pdf } from "./pdf";

/** Characters of a page's text, from `start` to before `end`. Its id is like `p12:340-395`. */
export interface Passage {
  page: number;
  start: number;
  end: number;
}

/** A rectangle in points, from the top left corner of the page as it is shown. Its id is like `p12:40,20,100x50`. */
export interface PageRegion {
  page: number;
  region: Region;
}

export type Part = Passage | PageRegion;

export const isRegion = (part: Part): part is PageRegion => "region" in part;

export const isPassage = (part: Part): part is Passage => !isRegion(part);

export const idOf = (part: Part): string =>
  `p${part.page}:${isRegion(part) ? regionId(part.region) : `${part.start}-${part.end}`}`;

export function parsePart(id: string): Part | undefined {
  const [, number, rest = ""] = /^p([1-9]\d*):(.+)$/.exec(id) ?? [];
  const page = Number(number);
  const region = parseRegion(rest);
  if (region) return { page, region };
  const [start = 0, end = 0] = /^(\d+)-(\d+)$/.exec(rest)?.slice(1).map(Number) ?? [];
  return start < end ? { page, start, end } : undefined;
}

/** The parts with these ids, without those that the PDF does not have. */
export async function partsIn(pdf: Pdf, ids: string[]): Promise<Part[]> {
  const parts = ids.flatMap((id) => parsePart(id) ?? []);
  const exist = await Promise.all(parts.map((part) => exists(pdf, part).catch(() => false)));
  return parts.filter((_, index) => exist[index]);
}

async function exists(pdf: Pdf, part: Part): Promise<boolean> {
  if (part.page > pdf.pageCount) return false;
  if (isRegion(part)) return isWithin(part.region, await pdf.size(part.page));
  return part.end <= (await pdf.text(part.page)).length;
}

/** A place between two characters of the document. */
export interface Position {
  page: number;
  offset: number;
}

/** The text between two positions, as one passage for each page that has some. The pages must have been read. */
export function passagesBetween(pdf: Pdf, from: Position, to: Position): Passage[] {
  const passages: Passage[] = [];
  for (let page = from.page; page <= to.page; page++) {
    const start = page === from.page ? from.offset : 0;
    const text = pdf.knownText(page)?.slice(start, page === to.page ? to.offset : undefined) ?? "";
    const blanks = text.length - text.trimStart().length;
    if (blanks < text.length) passages.push({ page, start: start + blanks, end: start + text.trimEnd().length });
  }
  return passages;
}
