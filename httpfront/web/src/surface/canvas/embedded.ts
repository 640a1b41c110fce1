/** Excalidraw's way of keeping a drawing inside its own picture. Its functions for that drop what they do not know. */
import { pngText, withPngText } from "./png";

export type PictureFormat = "svg" | "png";

export const formatOf = (path: string): PictureFormat => (/\.png$/i.test(path) ? "png" : "svg");

const mediaType = "application/vnd.excalidraw+json";

/** A larger scene is refused before it is unpacked in full. */
const maxSceneBytes = 256 * 2 ** 20;

/** The drawing's JSON, or undefined if the picture has none. */
export async function sceneIn(picture: Blob, format: PictureFormat): Promise<string | undefined> {
  const payload = format === "png" ? await pngText(picture, mediaType) : svgPayload(await picture.text());
  if (payload === undefined) return undefined;
  const { encoded, compressed } = JSON.parse(payload);
  // Early versions stored the JSON as it is.
  if (typeof encoded !== "string") return payload;
  const bytes = new Blob([bytesOf(encoded)]);
  if (!compressed) return bytes.text();
  let size = 0;
  const limit = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, output) {
      size += chunk.length;
      if (size > maxSceneBytes) throw new Error(`the embedded drawing is over ${maxSceneBytes / 2 ** 20} MB`);
      output.enqueue(chunk);
    },
  });
  return new Response(bytes.stream().pipeThrough(new DecompressionStream("deflate")).pipeThrough(limit)).text();
}

export async function withScene(picture: Blob, format: PictureFormat, scene: string): Promise<Blob> {
  const packed = await new Response(
    new Blob([scene]).stream().pipeThrough(new CompressionStream("deflate")),
  ).arrayBuffer();
  const encoded = Array.from(new Uint8Array(packed), (byte) => String.fromCharCode(byte)).join("");
  const payload = JSON.stringify({ version: "1", encoding: "bstring", compressed: true, encoded });
  if (format === "png") return withPngText(picture, mediaType, payload);
  const header = `<!-- payload-type:${mediaType} --><!-- payload-version:2 -->`;
  return withSvgMetadata(picture, `${header}<!-- payload-start -->${btoa(payload)}<!-- payload-end -->`);
}

/** It is plain ASCII without a hyphen, as a PNG's text and an XML comment need. */
const exportMark = (drawing: string) => `Exported by Easel from ${encodeURIComponent(drawing).replaceAll("-", "%2D")}`;

/** Marks a picture as one that a later export of the same drawing may replace. That is named by its path from here. */
export function markedAsExport(picture: Blob, format: PictureFormat, drawing: string): Promise<Blob> {
  return format === "png"
    ? withPngText(picture, "Comment", exportMark(drawing))
    : withSvgMetadata(picture, `<!-- ${exportMark(drawing)} -->`);
}

export async function isExportOf(picture: Blob, format: PictureFormat, drawing: string): Promise<boolean> {
  if (format === "png") return (await pngText(picture, "Comment")) === exportMark(drawing);
  return (await picture.text()).includes(`<!-- ${exportMark(drawing)} -->`);
}

const bytesOf = (byteString: string) => Uint8Array.from(byteString, (character) => character.charCodeAt(0));

function svgPayload(svg: string): string | undefined {
  const base64 = /<!-- payload-start -->([^<]*)<!-- payload-end -->/.exec(svg)?.[1];
  if (base64 === undefined || !svg.includes(`payload-type:${mediaType}`)) return undefined;
  const isByteString = /<!-- payload-version:(?!1 )/.test(svg);
  return isByteString ? atob(base64) : new TextDecoder().decode(bytesOf(atob(base64)));
}

async function withSvgMetadata(picture: Blob, content: string): Promise<Blob> {
  const svg = await picture.text();
  const end = svg.indexOf(">", svg.indexOf("<svg")) + 1;
  return new Blob([svg.slice(0, end), `<metadata>${content}</metadata>`, svg.slice(end)], { type: picture.type });
}
