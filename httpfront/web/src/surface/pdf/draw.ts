import type { ElementImage } from "../contract";
import { encodeCrop, maxPictureEdge, type Region } from "../kit/picture";
import type { Pdf } from "./pdf";

/** Pixels for each point of a small crop. More would show the model nothing new. */
const maxCropScale = 3;

/**
 * Draws a region of a page on a new canvas. With a signal the drawing is for the screen: it leaves the browser time for
 * its frames, and stops when the signal is aborted.
 */
export async function drawRegion(
  pdf: Pdf,
  number: number,
  { x, y, width, height }: Region,
  scale: number,
  signal?: AbortSignal,
): Promise<HTMLCanvasElement> {
  const page = await pdf.page(number);
  signal?.throwIfAborted();
  const canvas = Object.assign(document.createElement("canvas"), {
    width: Math.max(1, Math.round(width * scale)),
    height: Math.max(1, Math.round(height * scale)),
  });
  const task = page.render({ canvas, viewport: page.getViewport({ scale, offsetX: -x * scale, offsetY: -y * scale }) });
  if (signal) task.onContinue = (proceed: () => void) => requestAnimationFrame(proceed);
  signal?.addEventListener("abort", () => task.cancel());
  await pdf.whileOpen(() => task.promise);
  return canvas;
}

/** A region of a page as the model gets it. */
export async function cropOf(pdf: Pdf, page: number, region: Region): Promise<Omit<ElementImage, "elementId">> {
  const scale = Math.min(maxCropScale, maxPictureEdge / Math.max(region.width, region.height));
  const canvas = await drawRegion(pdf, page, region, scale);
  return encodeCrop(canvas, { x: 0, y: 0, width: canvas.width, height: canvas.height });
}
