/** Parts of a PDF as the chip shows them and as the model gets them. */

import { t } from "../../ui/i18n";
import type { ElementImage, ElementRow, SurfaceSelection } from "../contract";
import { excerpt, fileName, preview } from "../kit/excerpt";
import { describeAnnotations } from "./annotations";
import { cropOf } from "./draw";
import { idOf, isRegion, type Part, partsIn } from "./parts";
import type { Pdf } from "./pdf";
import { regionOf, textIn } from "./words";

/** The characters of one selection that the model gets. */
const maxSelected = 6000;

/** The most pictures in one selection, or in one answer to the agent. */
export const maxPictures = 4;

/** How long a message from the terminal waits for crops. The bridge gives it under 600 ms in all. */
const urgentMs = 350;

export const idsHelp =
  'Ids: "p3" is a page, "p3-p7" several, "p3:120-180" characters of its text, and "p3:X,Y,WIDTHxHEIGHT" a region in ' +
  'points from its top left corner. surface_read with ids ["p3"] and picture true draws that page.';

export function rowOf(pdf: Pdf, part: Part, text: string, annotations = ""): ElementRow {
  const shape = isRegion(part) ? { type: "region", ...part.region } : { type: "text" };
  return {
    id: idOf(part),
    ...shape,
    page: part.page,
    printedNumber: pdf.label(part.page),
    text: text || undefined,
    annotations: annotations || undefined,
  };
}

/** The fields and comments in a region. A passage is only text. */
export const annotationsIn = async (pdf: Pdf, part: Part, limit: number): Promise<string> =>
  isRegion(part) ? describeAnnotations(pdf, part.page, limit, part.region) : "";

/** The parts as they are published. */
export async function selectionOf(pdf: Pdf, path: string, parts: Part[]): Promise<SurfaceSelection | null> {
  const [first] = parts;
  if (!first) return null;
  const last = parts.at(-1)?.page ?? first.page;
  return {
    resource: { path, display: `${fileName(path)}:${first.page}${last === first.page ? "" : `-${last}`}` },
    elements: await Promise.all(parts.map(async (part) => rowOf(pdf, part, preview(await textIn(pdf, part))))),
    summary: isRegion(first) ? t.pdf.regionOn(first.page) : t.pdf.textOn(first.page, last),
    facts: [idsHelp],
  };
}

/** Adds all the words of a published selection, and its crops. */
export async function prepareSelection(
  pdf: Pdf,
  selection: SurfaceSelection,
  urgent = false,
): Promise<SurfaceSelection> {
  const parts = await partsIn(
    pdf,
    selection.elements.map(({ id }) => id),
  );
  const share = Math.floor(maxSelected / parts.length);
  const elements = await Promise.all(
    parts.map(async (part) => {
      const [text, annotations] = await Promise.all([textIn(pdf, part), annotationsIn(pdf, part, share / 2)]);
      const room = share - annotations.length;
      const note = text.length > room ? "surface_read with this id gives every word" : undefined;
      return { ...rowOf(pdf, part, excerpt(text, room), annotations), note };
    }),
  );
  const crops = cropsOf(pdf, parts);
  const images = await (urgent ? Promise.race([crops, delay(urgentMs)]) : crops);
  const late = images ? [] : ["The crop was not ready; surface_read gives it for these ids."];
  return { ...selection, elements, images, facts: [idsHelp, ...late] };
}

const delay = (milliseconds: number) => new Promise<undefined>((resolve) => setTimeout(resolve, milliseconds));

/** A part of a page that cannot be drawn goes without its crop. */
async function cropsOf(pdf: Pdf, parts: Part[]): Promise<ElementImage[]> {
  const crops = parts.slice(0, maxPictures).map((part) => pictureOf(pdf, part).catch(() => undefined));
  return (await Promise.all(crops)).filter((crop) => crop !== undefined);
}

export async function pictureOf(pdf: Pdf, part: Part, elementId = idOf(part)): Promise<ElementImage | undefined> {
  const region = await regionOf(pdf, part);
  return region && { elementId, ...(await cropOf(pdf, part.page, region)) };
}
