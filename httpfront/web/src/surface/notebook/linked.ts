import { useEffect, useState } from "react";
import { imageURL, maxImageBytes } from "../../ui/images";
import type { SurfaceDocument } from "../contract";

/** The relative path of an image, in Markdown or HTML. Code is matched only to be passed over. */
const links =
  /```.*?```|`[^`]*`|(!\[[^[\]]*\]\(|<img\s[^<>]*?src=["'])(?!\/)([^:<>()"'\n]+?\.(?:png|jpe?g|gif|webp|svg))(?=[\s)"'])/gis;

/** The text with its images that are files of the project embedded, once they have loaded. */
export function useLinkedImages(text: string, document?: SurfaceDocument): string {
  const [loaded, setLoaded] = useState({ text: "", embedded: "" });
  useEffect(() => {
    if (!document) return;
    let wanted = true;
    void embed(text, document).then((embedded) => wanted && embedded !== text && setLoaded({ text, embedded }));
    return () => {
      wanted = false;
    };
  }, [text, document]);
  return loaded.text === text ? loaded.embedded : text;
}

async function embed(text: string, document: SurfaceDocument): Promise<string> {
  const urls = new Map<string, string>();
  for (const [, , path] of text.matchAll(links)) {
    if (path && !urls.has(path)) urls.set(path, await dataUrl(document, path).catch(() => path));
  }
  return text.replace(links, (code, opening, path) => (path ? opening + urls.get(path) : code));
}

async function dataUrl(document: SurfaceDocument, path: string): Promise<string> {
  return imageURL(await document.readLinked(decodeURI(path), maxImageBytes), path);
}
