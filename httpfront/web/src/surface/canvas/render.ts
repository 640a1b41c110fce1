import { exportToBlob, exportToSvg } from "@excalidraw/excalidraw";
import type { BinaryFiles } from "@excalidraw/excalidraw/types";
import type { PictureFormat } from "./embedded";
import type { SceneElement } from "./scene/element";

export interface Picture {
  elements: readonly SceneElement[];
  files: BinaryFiles;
  background: string;
}

export interface Look {
  scale: number;
  isTransparent: boolean;
  isDark?: boolean;
  padding?: number;
}

export const padding = 10;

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
  const appState = {
    viewBackgroundColor: background,
    exportBackground: !look.isTransparent,
    exportScale: look.scale,
    exportWithDarkMode: look.isDark === true,
  };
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
