/** What lies on a page beside its text: links, form fields and comments. */

import { excerpt } from "../kit/excerpt";
import type { Region } from "../kit/picture";
import type { Pdf } from "./pdf";
import { distanceFrom } from "./words";

/** The fields of PDF.js's annotations that are used here. */
interface Annotation {
  subtype: string;
  rect: [number, number, number, number];
  url?: string;
  dest?: string | unknown[];
  contentsObj?: { str: string };
  /** A comment's author. */
  titleObj?: { str: string };
  fieldName?: string;
  /** The field's name for people. */
  alternativeText?: string;
  fieldValue?: string | string[] | null;
  hidden?: boolean;
  password?: boolean;
}

export type PlacedAnnotation = Annotation & { region: Region };

/** A page whose annotations are damaged has none. */
export async function annotationsOn(pdf: Pdf, page: number): Promise<PlacedAnnotation[]> {
  const [proxy, viewport] = await Promise.all([pdf.page(page), pdf.viewport(page)]);
  const annotations: Annotation[] = await pdf.whileOpen(() => proxy.getAnnotations().catch(() => []));
  return annotations.map((annotation) => {
    const [left, bottom, right, top] = annotation.rect;
    const [x1, y1] = viewport.convertToViewportPoint(left, bottom);
    const [x2, y2] = viewport.convertToViewportPoint(right, top);
    const region = { x: Math.min(x1, x2), y: Math.min(y1, y2), width: Math.abs(x2 - x1), height: Math.abs(y2 - y1) };
    return { ...annotation, region };
  });
}

/** The filled-in fields and the comments of a page or a region, one on each line, in about `limit` characters. */
export async function describeAnnotations(pdf: Pdf, page: number, limit: number, within?: Region): Promise<string> {
  const annotations = await annotationsOn(pdf, page);
  const lines = annotations.filter(({ region }) => !within || distanceFrom(within, region) === 0).flatMap(linesOf);
  // Each button of a radio group has the group's value.
  return excerpt([...new Set(lines)].join("\n"), limit);
}

function linesOf(annotation: Annotation): string[] {
  const { subtype, contentsObj, titleObj, alternativeText, fieldName, fieldValue, hidden, password } = annotation;
  if (subtype === "Widget") {
    const value = [fieldValue ?? []].flat().join(", ");
    return value && !hidden && !password ? [`field ${alternativeText || fieldName}: ${value}`] : [];
  }
  // A popup repeats the comment that it belongs to, and a link's contents only describe it.
  if (!contentsObj?.str || subtype === "Popup" || subtype === "Link") return [];
  return [`comment${titleObj?.str ? ` by ${titleObj.str}` : ""}: ${contentsObj.str}`];
}
