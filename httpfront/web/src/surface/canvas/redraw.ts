/** Draws a picture that holds its own drawing anew. Excalidraw does not store how it was exported, so that is read from the picture. */
import { getCommonBounds } from "@excalidraw/excalidraw";
import { type PictureFormat, sceneIn, withScene } from "./embedded";
import { type Look, type Picture, padding, render } from "./render";
import { elementsOf } from "./restore";
import { DrawingFile } from "./scene/file";

/** Pictures are compared at this many pixels each way. */
const sampleSide = 128;

/** A drawing's picture with the drawing in it, in the scale, transparency and theme of the one that it replaces. */
export async function renderWithScene(scene: string, format: PictureFormat, previous?: Blob): Promise<Blob> {
  const look = previous && (await lookOf(previous, format).catch(() => undefined));
  return withScene(await render(await pictureOfScene(scene), format, look), format, scene);
}

async function pictureOfScene(scene: string): Promise<Picture> {
  const file = new DrawingFile(scene);
  const files = Object.fromEntries(file.images.map((image) => [image.id, image]));
  return { elements: await elementsOf(file), files, background: file.settings.viewBackgroundColor };
}

async function lookOf(file: Blob, format: PictureFormat): Promise<Look> {
  const picture = await pictureOfScene((await sceneIn(file, format)) ?? "");
  const [left, , right] = getCommonBounds(picture.elements.filter(({ isDeleted }) => !isDeleted) as never);
  const image = await decode(new Blob([file], { type: format === "png" ? "image/png" : "image/svg+xml" }));
  const width = right - left + 2 * padding;
  const isTransparent = cornerOf(image)[3] === 0;
  const isInverted = format === "svg" && /<svg\s[^>]*\bfilter="invert\(/.test(await file.text());
  return {
    scale: Math.max(1, Math.round(image.naturalWidth / width)),
    isTransparent,
    isDark: isInverted || (await looksDark(image, picture, isTransparent)),
  };
}

/**
 * Whether the image is nearer to its drawing in the dark theme than in the light one. Its lightness alone does not tell,
 * since a drawing in the light theme may be on black paper. Where there is paper, that is all that has to be drawn.
 */
async function looksDark(image: HTMLImageElement, picture: Picture, isTransparent: boolean): Promise<boolean> {
  const [shown, sample] = isTransparent ? [picture, thumbnailOf] : [{ ...picture, elements: [] }, cornerOf];
  const scale = Math.min(1, (4 * sampleSide) / Math.max(image.naturalWidth, image.naturalHeight));
  const actual = sample(image);
  const distanceTo = async (isDark: boolean) =>
    distance(
      actual,
      sample(await decode(await render(shown, "png", { scale: isTransparent ? scale : 1, isTransparent, isDark }))),
    );
  return (await distanceTo(true)) < (await distanceTo(false));
}

async function decode(file: Blob): Promise<HTMLImageElement> {
  const image = new Image();
  image.src = URL.createObjectURL(file);
  await image.decode().finally(() => URL.revokeObjectURL(image.src));
  return image;
}

const cornerOf = (image: HTMLImageElement) => pixelsOf(image, 1, image.naturalWidth, image.naturalHeight);
const thumbnailOf = (image: HTMLImageElement) => pixelsOf(image, sampleSide, sampleSide, sampleSide);

/** A square at the top left of the image, when that is drawn in the given size. */
function pixelsOf(image: HTMLImageElement, side: number, width: number, height: number): Uint8ClampedArray {
  const context = new OffscreenCanvas(side, side).getContext("2d");
  if (!context) throw new Error("the browser gives no canvas");
  context.imageSmoothingQuality = "high";
  context.drawImage(image, 0, 0, width, height);
  return context.getImageData(0, 0, side, side).data;
}

/** How much the colours differ where both have one. */
function distance(a: Uint8ClampedArray, b: Uint8ClampedArray): number {
  return a.reduce((sum, value, at) => {
    const alpha = at - (at % 4) + 3;
    return at === alpha ? sum : sum + Math.abs(value - (b[at] ?? 0)) * Math.min(a[alpha] ?? 0, b[alpha] ?? 0);
  }, 0);
}
