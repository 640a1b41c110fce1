import type { ElementImage } from "../contract";

/** Larger pictures are drawn smaller; models scale them down in any case. */
export const maxPictureEdge = 1568;

/** In an image's own pixels. */
export interface Region {
  x: number;
  y: number;
  width: number;
  height: number;
}

/** Rejects if the image is damaged, for which a provider would refuse the whole request. */
export async function loadImage(src: string): Promise<HTMLImageElement> {
  const image = new Image();
  await new Promise((onload, onerror) => Object.assign(image, { onload, onerror, src }));
  return image;
}

/** Part of an image on white, for the model. */
export function encodeRegion(
  image: CanvasImageSource,
  region: Region,
  mime: "image/png" | "image/jpeg",
  maxScale = 1,
): Omit<ElementImage, "elementId"> {
  const { x, y, width, height } = region;
  const scale = Math.min(maxScale, maxPictureEdge / Math.max(width, height));
  const canvas = Object.assign(document.createElement("canvas"), {
    width: Math.ceil(width * scale),
    height: Math.ceil(height * scale),
  });
  const context = canvas.getContext("2d") as CanvasRenderingContext2D;
  context.fillStyle = "white";
  context.fillRect(0, 0, canvas.width, canvas.height);
  context.drawImage(image, x, y, width, height, 0, 0, canvas.width, canvas.height);
  return { mime, data: canvas.toDataURL(mime, 0.9).split(",")[1] ?? "" };
}

/** In base64 characters. A larger crop is most likely a photograph or a scan. */
const maxPNG = 2 ** 20;

/** Part of an image as a PNG, or as a JPEG if that would be large. */
export function encodeCrop(image: CanvasImageSource, region: Region): Omit<ElementImage, "elementId"> {
  const exact = encodeRegion(image, region, "image/png");
  return exact.data.length <= maxPNG ? exact : encodeRegion(image, region, "image/jpeg");
}
