/** Where the words of a page are. This needs no view, so it works for pages that are not on screen. */

import type { PageViewport } from "pdfjs-dist";
import type { TextItem, TextStyle } from "pdfjs-dist/types/src/display/api";
import type { Region } from "../kit/picture";
import { isRegion, type Part, type Passage } from "./parts";
import { itemsOf, type Pdf, textOf } from "./pdf";

/** Scripts that are written without spaces. Each of their characters counts as a word. */
export const unspaced = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}`;

const wordPattern = new RegExp(`[${unspaced}]|[^\\s${unspaced}]+`, "gu");

/** How far letters reach above and below their baseline, as a share of the font's size. */
const [ascent, descent] = [0.85, 0.25];

export interface PlacedWord extends Passage {
  box: Region;
}

export async function wordsOn(pdf: Pdf, page: number): Promise<PlacedWord[]> {
  const [content, viewport] = await Promise.all([pdf.content(page), pdf.viewport(page)]);
  const ruler = document.createElement("canvas").getContext("2d") as CanvasRenderingContext2D;
  const words: PlacedWord[] = [];
  let offset = 0;
  for (const item of itemsOf(content)) {
    const style = content.styles[item.fontName];
    // PDF.js places only whole runs of text. A similar font tells about where each word of a run is.
    ruler.font = `20px ${style?.fontFamily ?? "sans-serif"}`;
    const width = ruler.measureText(item.str).width || 1;
    let [measured, along] = [0, 0];
    for (const { index, 0: word } of item.str.matchAll(wordPattern)) {
      const from = along + ruler.measureText(item.str.slice(measured, index)).width;
      [measured, along] = [index + word.length, from + ruler.measureText(word).width];
      const box = boxOf(item, style, viewport, [from / width, along / width]);
      words.push({ page, start: offset + index, end: offset + measured, box });
    }
    offset += textOf(item).length;
  }
  return words;
}

/** The box of the stretch of a run between two shares of its length. */
function boxOf(item: TextItem, style: TextStyle | undefined, viewport: PageViewport, shares: number[]): Region {
  const [a, b, c, d, x, y] = item.transform;
  const [across, up] = [Math.hypot(a, b) || 1, Math.hypot(c, d) || 1];
  // Each corner is measured in font sizes, to the right of the run's origin and above it.
  const corners = shares.flatMap((share) => {
    if (style?.vertical) return [-0.5, 0.5].map((side) => [side, (-share * item.height) / up]);
    const right = ((item.dir === "rtl" ? 1 - share : share) * item.width) / across;
    return [ascent, -descent].map((side) => [right, side]);
  });
  return boundsOf(
    corners.map(([right = 0, above = 0]) => {
      const [left, top] = viewport.convertToViewportPoint(x + a * right + c * above, y + b * right + d * above);
      return { x: left, y: top, width: 0, height: 0 };
    }),
  );
}

function boundsOf(boxes: Region[]): Region {
  let [left, top, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity];
  for (const { x, y, width, height } of boxes) {
    [left, top] = [Math.min(left, x), Math.min(top, y)];
    [right, bottom] = [Math.max(right, x + width), Math.max(bottom, y + height)];
  }
  return { x: left, y: top, width: right - left, height: bottom - top };
}

/** How far the middle of a box is from a region. It is 0 inside. */
export function distanceFrom(region: Region, { x, y, width, height }: Region): number {
  const outside = (middle: number, start: number, length: number) =>
    Math.max(start - middle, middle - start - length, 0);
  return Math.hypot(outside(x + width / 2, region.x, region.width), outside(y + height / 2, region.y, region.height));
}

/** The words of a passage, or those whose middle is in a region. */
export async function textIn(pdf: Pdf, part: Part): Promise<string> {
  const text = await pdf.text(part.page);
  if (!isRegion(part)) return text.slice(part.start, part.end).toWellFormed();
  const inside = (await wordsOn(pdf, part.page)).filter(({ box }) => distanceFrom(part.region, box) === 0);
  return inside
    .map(({ start, end }, index) => {
      const between = text.slice(inside[index - 1]?.end ?? start, start);
      return (between.includes("\n") ? "\n" : between && " ") + text.slice(start, end);
    })
    .join("");
}

/** In points. It keeps accents, and words whose place is only estimated, inside a passage's crop. */
const margin = { x: 8, y: 3 };

/** The rectangle that shows a part. Text that lies outside its page has none. */
export async function regionOf(pdf: Pdf, part: Part): Promise<Region | undefined> {
  if (isRegion(part)) return part.region;
  const [words, size] = await Promise.all([wordsOn(pdf, part.page), pdf.size(part.page)]);
  const boxes = words.filter(({ start, end }) => start < part.end && end > part.start).map(({ box }) => box);
  if (boxes.length === 0) return undefined;
  const bounds = boundsOf(boxes);
  const [x, y] = [Math.max(0, bounds.x - margin.x), Math.max(0, bounds.y - margin.y)];
  const width = Math.min(size.width, bounds.x + bounds.width + margin.x) - x;
  const height = Math.min(size.height, bounds.y + bounds.height + margin.y) - y;
  return width > 0 && height > 0 ? { x, y, width, height } : undefined;
}
