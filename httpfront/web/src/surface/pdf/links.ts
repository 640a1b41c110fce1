import type { Region } from "../kit/picture";
import type { Pdf } from "./pdf";

/** A link leads to the web, or to a place in the document. */
export type Link = { region: Region } & ({ url: string } | { destination: string | unknown[] });

/** The fields of PDF.js's annotations that are used here. */
interface Annotation {
  subtype: string;
  rect: [number, number, number, number];
  url?: string;
  dest?: string | unknown[];
}

/** Leaves out the links that would run a script, start a program or open another file. */
export async function linksOn(pdf: Pdf, page: number): Promise<Link[]> {
  const [proxy, viewport] = await Promise.all([pdf.page(page), pdf.viewport(page)]);
  const annotations: Annotation[] = await proxy.getAnnotations();
  return annotations.flatMap(({ subtype, rect, url, dest }): Link | [] => {
    if (subtype !== "Link") return [];
    const [x1, y1] = viewport.convertToViewportPoint(rect[0], rect[1]);
    const [x2, y2] = viewport.convertToViewportPoint(rect[2], rect[3]);
    const region = { x: Math.min(x1, x2), y: Math.min(y1, y2), width: Math.abs(x2 - x1), height: Math.abs(y2 - y1) };
    if (url) return /^(https?|mailto):/i.test(url) ? { region, url } : [];
    return dest ? { region, destination: dest } : [];
  });
}
