import { exportToBlob, exportToSvg, getCommonBounds } from "@excalidraw/excalidraw";
import type { BinaryFiles } from "@excalidraw/excalidraw/types";
import { type PictureFormat, sceneIn, withScene } from "./embedded";
import { elementsOf } from "./restore";
import type { SceneElement } from "./scene/element";
import { DrawingFile } from "./scene/file";

export interface Picture {
  elements: readonly SceneElement[];
  files: BinaryFiles;
  background: string;
}

interface Look {
  scale: number;
  isTransparent: boolean;
  padding?: number;
}

const padding = 10;

/** Browsers make no larger canvas. */
const maxSide = 16_000;

/** A PNG has twice the pixels, to be sharp on a dense screen. */
const usualLook = (format: PictureFormat): Look => ({ scale: format === "png" ? 2 : 1, isTransparent: false });

/** The picture as a file. An SVG carries the letters that it uses of each font. */
export async function render(
  { elements, files, background }: Picture,
  format: PictureFormat,
  look = usualLook(format),
): Promise<Blob> {
  const appState = { viewBackgroundColor: background, exportBackground: !look.isTransparent, exportScale: look.scale };
  const options = {
    elements: elements.filter(({ isDeleted }) => !isDeleted),
    files,
    appState,
    exportPadding: look.padding ?? padding,
  };
  if (format === "svg") {
    return new Blob([new XMLSerializer().serializeToString(await exportToSvg(options))], { type: "image/svg+xml" });
  }
  const getDimensions = (width: number, height: number) => {
    const scale = Math.min(look.scale, maxSide / Math.max(width, height));
    return { width: width * scale, height: height * scale, scale };
  };
  return exportToBlob({ ...options, mimeType: "image/png", getDimensions });
}

/** A drawing's picture with the drawing in it, in the scale and with the transparency of the one that it replaces. */
export async function renderWithScene(scene: string, format: PictureFormat, previous?: Blob): Promise<Blob> {
  const look = previous && (await lookOf(previous, format).catch(() => undefined));
  return withScene(await render(await pictureOfScene(scene), format, look), format, scene);
}

async function pictureOfScene(scene: string): Promise<Picture> {
  const file = new DrawingFile(scene);
  const files = Object.fromEntries(file.images.map((image) => [image.id, image]));
  return { elements: await elementsOf(file), files, background: file.settings.viewBackgroundColor };
}

/** Excalidraw does not store these choices, so they are read from the picture. */
async function lookOf(picture: Blob, format: PictureFormat): Promise<Look> {
  const { elements } = await pictureOfScene((await sceneIn(picture, format)) ?? "");
  const [left, , right] = getCommonBounds(elements.filter(({ isDeleted }) => !isDeleted) as never);
  const image = new Image();
  image.src = URL.createObjectURL(new Blob([picture], { type: format === "png" ? "image/png" : "image/svg+xml" }));
  await image.decode().finally(() => URL.revokeObjectURL(image.src));
  const corner = new OffscreenCanvas(1, 1).getContext("2d");
  corner?.drawImage(image, 0, 0);
  const scale = Math.max(1, Math.round(image.naturalWidth / (right - left + 2 * padding)));
  return { scale, isTransparent: corner?.getImageData(0, 0, 1, 1).data[3] === 0 };
}
