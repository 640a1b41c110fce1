/** Finds a figure or a part of a scan again after its PDF has been written anew. */

import { hashText } from "../kit/anchor";
import type { Region } from "../kit/picture";
import { isWithin } from "../kit/region";
import { drawRegion } from "./draw";
import { anchorPassages, findPassages, type WordsAnchor } from "./find-passage";
import type { PageRegion } from "./parts";
import type { Pdf } from "./pdf";
import { distanceFrom, type PlacedWord, textIn, wordsOn } from "./words";

/** A word with which a region moves, and where that word was. */
interface Landmark extends WordsAnchor {
  x: number;
  y: number;
}

export interface RegionAnchor extends PageRegion {
  pageCount: number;
  /** A hash of its words. */
  words: number;
  /** Its colours in a coarse grid, in base64. Unlike a hash of its pixels, that can be compared across browsers. */
  thumbnail: string;
  /** The word in or beside it that is nearest. */
  beside?: Landmark;
  /** The nearest words above and below it, such as the end of a paragraph and a caption. */
  above?: Landmark;
  below?: Landmark;
}

/** A word that is more points away than this, such as a page number, does not move with the region. */
const landmarkReach = 72;

/** A thumbnail has this many cells on each side, and each is the mean of `cellPixels` squared pixels. */
const [cells, cellPixels] = [24, 8];

/** How much a colour of a cell may differ, of 255, since browsers smooth edges differently. */
const tolerance = 16;

/** How many pages a region without a landmark may have moved by, unless the number of pages tells. */
const shifts = [0, 1, -1, 2, -2];

export async function anchorRegion(pdf: Pdf, part: PageRegion): Promise<RegionAnchor> {
  const [text, thumbnail, words] = await Promise.all([
    textIn(pdf, part),
    thumbnailOf(pdf, part),
    wordsOn(pdf, part.page),
  ]);
  const { y, height } = part.region;
  const distance = ({ box }: PlacedWord) => distanceFrom(part.region, box);
  const near = words.filter((word) => distance(word) <= landmarkReach).sort((a, b) => distance(a) - distance(b));
  const isAbove = ({ box }: PlacedWord) => box.y + box.height / 2 < y;
  const isBelow = ({ box }: PlacedWord) => box.y + box.height / 2 > y + height;
  const nearest = [near.find((word) => !isAbove(word) && !isBelow(word)), near.find(isAbove), near.find(isBelow)];
  const [beside, above, below] = await Promise.all(nearest.map((word) => word && landmarkOf(pdf, word)));
  return {
    ...part,
    pageCount: pdf.pageCount,
    words: hashText(text),
    thumbnail: btoa(String.fromCharCode(...thumbnail)),
    beside,
    above,
    below,
  };
}

async function landmarkOf(pdf: Pdf, word: PlacedWord): Promise<Landmark | undefined> {
  const anchor = await anchorPassages(pdf, [word]);
  if (!anchor) return undefined;
  const { page, pageCount, words, context, trim } = anchor;
  return { page, pageCount, words, context, trim, x: word.box.x, y: word.box.y };
}

/** Where the region is with the same words and the same look, if anywhere. */
export async function findRegion(pdf: Pdf, anchor: RegionAnchor, steps?: number[]): Promise<PageRegion | undefined> {
  const { page, region } = anchor;
  const isSame = (candidate: PageRegion) => shows(pdf, candidate, anchor).catch(() => false);
  for (const landmark of [anchor.beside, anchor.below, anchor.above]) {
    const moved = await movedWith(pdf, landmark, region, steps);
    if (moved && (await isSame(moved))) return rounded(moved);
  }
  for (const other of new Set([...shifts.map((shift) => page + shift), page + pdf.pageCount - anchor.pageCount])) {
    if (await isSame({ page: other, region })) return { page: other, region };
  }
  return undefined;
}

/** The place of a region whose content has changed. It has none if other content may have taken that place. */
export async function placeOfRegion(pdf: Pdf, anchor: RegionAnchor): Promise<PageRegion | undefined> {
  const place = await (anchor.above || anchor.below ? placeInText(pdf, anchor) : placeOnPage(pdf, anchor));
  return place && (await fits(pdf, rounded(place))) ? rounded(place) : undefined;
}

/** The words above and below must both be there. The region grows or shrinks with the room between them. */
async function placeInText(pdf: Pdf, { above, below, region }: RegionAnchor): Promise<PageRegion | undefined> {
  const top = await movedWith(pdf, above ?? below, region);
  const bottom = await movedWith(pdf, below ?? above, region);
  if (!top || !bottom) return undefined;
  // A figure that no longer fits on its page goes to the next one with its caption.
  if (top.page !== bottom.page) return { page: bottom.page, region: { ...region, y: bottom.region.y } };
  const height = Math.round(bottom.region.y + region.height - top.region.y);
  if (height < region.height / 2 || height > region.height * 2) return undefined;
  return { page: top.page, region: { ...region, y: top.region.y, height } };
}

/** A region with no text around it, as on a slide or a scan, keeps its place on its page. */
async function placeOnPage(pdf: Pdf, anchor: RegionAnchor): Promise<PageRegion | undefined> {
  const { page, region } = anchor;
  const moved = await movedWith(pdf, anchor.beside, region);
  if (moved) return { page: moved.page, region };
  return pdf.pageCount === anchor.pageCount ? { page, region } : undefined;
}

/** Where a region is if it has moved as a landmark has. */
async function movedWith(pdf: Pdf, landmark: Landmark | undefined, region: Region, steps?: number[]) {
  if (!landmark) return undefined;
  const [found] = await findPassages(pdf, landmark, steps);
  const word = found && (await wordsOn(pdf, found.page)).find(({ end }) => end > found.start);
  if (!word) return undefined;
  const [x, y] = [region.x + word.box.x - landmark.x, region.y + word.box.y - landmark.y];
  return { page: word.page, region: { ...region, x, y } };
}

/** A region may have moved by part of a point, but an id has whole ones. */
function rounded({ page, region }: PageRegion): PageRegion {
  return { page, region: { ...region, x: Math.round(region.x) || 0, y: Math.round(region.y) || 0 } };
}

async function fits(pdf: Pdf, { page, region }: PageRegion): Promise<boolean> {
  return page >= 1 && page <= pdf.pageCount && isWithin(region, await pdf.size(page));
}

async function shows(pdf: Pdf, candidate: PageRegion, { words, thumbnail }: RegionAnchor): Promise<boolean> {
  if (!(await fits(pdf, rounded(candidate))) || hashText(await textIn(pdf, candidate)) !== words) return false;
  const earlier = atob(thumbnail);
  const now = await thumbnailOf(pdf, candidate);
  return now.every((colour, index) => Math.abs(colour - earlier.charCodeAt(index)) <= tolerance);
}

/** The red, green and blue of each cell. */
async function thumbnailOf(pdf: Pdf, { page, region }: PageRegion): Promise<number[]> {
  const canvas = await drawRegion(pdf, page, region, (cells * cellPixels) / Math.sqrt(region.width * region.height));
  const { width, height } = canvas;
  const { data } = (canvas.getContext("2d") as CanvasRenderingContext2D).getImageData(0, 0, width, height);
  const [sums, counts] = [new Uint32Array(cells * cells * 3), new Uint32Array(cells * cells * 3)];
  for (let pixel = 0; pixel < width * height; pixel++) {
    const row = Math.floor((Math.floor(pixel / width) * cells) / height);
    const cell = row * cells + Math.floor(((pixel % width) * cells) / width);
    for (let channel = 0; channel < 3; channel++) {
      const at = cell * 3 + channel;
      sums[at] = (sums[at] ?? 0) + (data[pixel * 4 + channel] ?? 0);
      counts[at] = (counts[at] ?? 0) + 1;
    }
  }
  return Array.from(sums, (sum, at) => Math.round(sum / (counts[at] || 1)));
}
