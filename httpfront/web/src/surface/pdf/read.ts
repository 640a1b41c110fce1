/** The agent's reading of a PDF: a row for each page, or for each part that it names. */

import type { DocumentPage, ElementImage, ElementRow, ReadRequest } from "../contract";
import { budgets, bytesOf } from "../kit/excerpt";
import { describeAnnotations } from "./annotations";
import { annotationsIn, idsHelp, maxPictures, pictureOf, rowOf } from "./describe";
import { idOf, isRegion, type Part, partsIn } from "./parts";
import { type Pdf, pagesFrom } from "./pdf";
import { textIn } from "./words";

/** The characters of one row. At three bytes each, the row still fits one answer. */
const maxRow = 14_000;

/** How many of those may be fields and comments. */
const maxAnnotations = 8000;

/** A number stands for that whole page. */
type Target = number | Part;

export async function readPdf(pdf: Pdf, { ids, offset, limit, picture }: ReadRequest): Promise<DocumentPage> {
  const named = ids && (await Promise.all(ids.map((id) => targetsOf(pdf, id))));
  const targets: Target[] = named?.flat() ?? pagesFrom(1, pdf.pageCount);
  const elements: ElementRow[] = [];
  const images: ElementImage[] = [];
  let room = budgets.page;
  for (const target of targets.slice(offset, offset + limit)) {
    const isDrawn = picture || (typeof target !== "number" && isRegion(target));
    if (isDrawn && images.length === maxPictures) break;
    try {
      const row = await (typeof target === "number" ? pageRow(pdf, target) : partRow(pdf, target));
      room -= bytesOf(row);
      if (room < 0 && elements.length > 0) break;
      const image = isDrawn && (await pictureOf(pdf, await drawnPart(pdf, target), row.id));
      if (image) images.push(image);
      elements.push(row);
    } catch {
      const id = typeof target === "number" ? `p${target}` : idOf(target);
      elements.push({ id, type: "page", note: "this page is damaged, and cannot be read" });
    }
  }
  const about = `This is a PDF of ${pdf.pageCount} ${pdf.pageCount === 1 ? "page" : "pages"}, with one row for each.`;
  return { elements, images, total: targets.length, notes: [about, idsHelp] };
}

async function targetsOf(pdf: Pdf, id: string): Promise<Target[]> {
  const [, from, to = from] = /^p?(\d+)(?:-p?(\d+))?$/i.exec(id) ?? [];
  const [first, last] = [Number(from), Math.min(Number(to), pdf.pageCount)];
  const targets = first >= 1 ? pagesFrom(first, last) : await partsIn(pdf, [id]);
  if (targets.length === 0) throw new Error(`there is no "${id}"; the last page is p${pdf.pageCount}. ${idsHelp}`);
  return targets;
}

async function pageRow(pdf: Pdf, page: number): Promise<ElementRow> {
  const [text, size] = await Promise.all([pdf.text(page), pdf.size(page)]);
  const annotations = await describeAnnotations(pdf, page, maxAnnotations);
  const row = await textRow(pdf, { page, start: 0, end: text.length }, annotations);
  const note = text.trim() ? row.note : "it has no text, and may be a scan; ask for its picture";
  return { ...row, id: `p${page}`, type: "page", ...size, note };
}

async function partRow(pdf: Pdf, part: Part): Promise<ElementRow> {
  return textRow(pdf, part, await annotationsIn(pdf, part, maxAnnotations));
}

async function textRow(pdf: Pdf, part: Part, annotations: string): Promise<ElementRow> {
  const text = await textIn(pdf, part);
  const maxText = maxRow - annotations.length;
  const row = rowOf(pdf, part, text.slice(0, maxText).toWellFormed(), annotations);
  if (text.length <= maxText) return row;
  const rest = isRegion(part) ? `p${part.page}` : idOf({ ...part, start: part.start + maxText });
  return { ...row, note: `the text is cut; the id "${rest}" gives the rest` };
}

async function drawnPart(pdf: Pdf, target: Target): Promise<Part> {
  return typeof target === "number" ? { page: target, region: { x: 0, y: 0, ...(await pdf.size(target)) } } : target;
}
