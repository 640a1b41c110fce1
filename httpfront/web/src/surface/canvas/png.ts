import { decode, encode } from "png-chunk-text";
import encodeChunks from "png-chunks-encode";
import extractChunks from "png-chunks-extract";

/** The text that a PNG holds under a keyword. Undefined if it has none, or the file is no PNG. */
export async function pngText(png: Blob, keyword: string): Promise<string | undefined> {
  const bytes = new Uint8Array(await png.arrayBuffer());
  try {
    const texts = extractChunks(bytes).flatMap(({ name, data }) => (name === "tEXt" ? decode(data) : []));
    return texts.find((entry) => entry.keyword === keyword)?.text;
  } catch {
    return undefined;
  }
}

/** Adds a text after those that the PNG has. Excalidraw looks only at the first. */
export async function withPngText(png: Blob, keyword: string, text: string): Promise<Blob> {
  const chunks = extractChunks(new Uint8Array(await png.arrayBuffer()));
  return new Blob([new Uint8Array(encodeChunks(chunks.toSpliced(-1, 0, encode(keyword, text))))], { type: png.type });
}
