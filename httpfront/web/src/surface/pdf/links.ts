import type { Region } from "../kit/picture";
import { annotationsOn } from "./annotations";
import type { Pdf } from "./pdf";

/** A link leads to the web, or to a place in the document. */
export type Link = { region: Region } & ({ url: string } | { destination: string | unknown[] });

/** Leaves out the links that would run a script, start a program or open another file. */
export async function linksOn(pdf: Pdf, page: number): Promise<Link[]> {
  return (await annotationsOn(pdf, page)).flatMap(({ subtype, region, url, dest }): Link | [] => {
    if (subtype !== "Link") return [];
    if (url) return /^(https?|mailto):/i.test(url) ? { region, url } : [];
    return dest ? { region, destination: dest } : [];
  });
}
