/** Rectangles on an image or a page, and their ids. */

import type { Region } from "./picture";

export interface Size {
  width: number;
  height: number;
}

/** Such as `40,20,100x50`. */
export const regionId = ({ x, y, width, height }: Region): string => `${x},${y},${width}x${height}`;

/** The region with an id, unless it is empty. */
export function parseRegion(id: string): Region | undefined {
  const [x = 0, y = 0, width = 0, height = 0] = /^(\d+),(\d+),(\d+)x(\d+)$/.exec(id)?.slice(1).map(Number) ?? [];
  return width && height ? { x, y, width, height } : undefined;
}

export const isWithin = ({ x, y, width, height }: Region, whole: Size): boolean =>
  x >= 0 && y >= 0 && x + width <= whole.width && y + height <= whole.height;

/** The style that puts an element over a region, at whatever size the whole is shown. */
export const styleOver = ({ x, y, width, height }: Region, whole: Size) => ({
  left: `${(100 * x) / whole.width}%`,
  top: `${(100 * y) / whole.height}%`,
  width: `${(100 * width) / whole.width}%`,
  height: `${(100 * height) / whole.height}%`,
});
