import { useEffect, useState } from "react";
import type { SurfaceDocument } from "../../surface/contract";

const maxBytes = 8 * 2 ** 20;

/** The relative path of an image, in Markdown or HTML. Code is matched only to be passed over. */
const links =
  /```.*?```|`[^`]*`|(!\[[^[\]]*\]\(|<img\s[^<>]*?src=["'])(?!\/)([^:<>()"'\n]+?\.(png|jpe?g|gif|webp|svg))(?=[\s)"'])/gis;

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
  for (const [, , path, extension = ""] of text.matchAll(links)) {
    if (path && !urls.has(path)) urls.set(path, await dataUrl(document, path, extension).catch(() => path));
  }
  return text.replace(links, (code, opening, path) => (path ? opening + urls.get(path) : code));
}

async function dataUrl(document: SurfaceDocument, path: string, extension: string): Promise<string> {
  const type = `image/${extension.toLowerCase().replace("svg", "svg+xml").replace("jpg", "jpeg")}`;
  const reader = new FileReader();
  reader.readAsDataURL(new Blob([await document.readLinked(decodeURI(path), maxBytes)], { type }));
  await new Promise((onload, onerror) => Object.assign(reader, { onload, onerror }));
  return String(reader.result);
}
