/** Finds a stretch of lines or rows again when the version that it was taken from is gone, as for a note. */

import { bestScore, countSameNeighbours, findByNeighbours } from "./copies";

/** Small whatever the stretch's size, and plain JSON. */
export interface Anchor {
  length: number;
  /** Hashes of the first item and of the whole stretch. */
  first: number;
  content: number;
  /** Hashes of the neighbours, nearest first. */
  before: number[];
  after: number[];
  /** The most neighbours that another copy of the stretch shared with it, or -1 if there was no copy. */
  copyScore: number;
  /** What the stretch came after, and what the copies nearest to it came after. See `AnchorIndex.places`. */
  place: number;
  copyPlaces: number[];
}

const neighbours = 8;
const multiplier = 0x01000193;
/** Stands for the neighbours beyond either end of the list. */
const edge = 0;

/** FNV-1a. */
export function hashText(text: string): number {
  let hash = 0x811c9dc5 | 0;
  for (let index = 0; index < text.length; index++) hash = Math.imul(hash ^ text.charCodeAt(index), multiplier);
  return hash;
}

/** One version of a list, in which any stretch is compared in constant time. */
export class AnchorIndex {
  private readonly hashes: Int32Array;
  /** The polynomial hash of the first n items. */
  private readonly prefixes: Int32Array;

  /** For each item, a hash of the nearest item before it that occurs only once, and of the items from there to it. */
  private readonly places: Int32Array;

  constructor(items: readonly string[]) {
    this.hashes = Int32Array.from(items, hashText);
    this.prefixes = new Int32Array(items.length + 1);
    this.hashes.forEach((hash, index) => {
      this.prefixes[index + 1] = Math.imul(this.prefix(index), multiplier) + hash;
    });
    const repeated = new Map<number, boolean>();
    for (const hash of this.hashes) repeated.set(hash, repeated.has(hash));
    let place = edge;
    this.places = this.hashes.map((hash) => {
      const own = place;
      place = Math.imul(repeated.get(hash) ? place + 1 : 0, multiplier) ^ hash;
      return own;
    });
  }

  anchor(start: number, length: number): Anchor {
    const around = (from: number, step: number) =>
      Array.from({ length: neighbours }, (_, distance) => this.hash(from + step * distance));
    const anchor = {
      length,
      first: this.hash(start),
      content: this.hasher(length)(start),
      before: around(start - 1, -1),
      after: around(start + length, 1),
    };
    const others = this.copies(anchor).filter((copy) => copy.start !== start);
    const nearest = others
      .toSorted((a, b) => Math.abs(a.start - start) - Math.abs(b.start - start))
      .slice(0, neighbours);
    return {
      ...anchor,
      copyScore: bestScore(others),
      place: this.places[start] ?? edge,
      copyPlaces: nearest.map(({ place }) => place),
    };
  }

  /** Where the stretch starts now. Undefined if it has changed, or cannot be told from a copy. */
  find(anchor: Anchor): number | undefined {
    const copies = this.copies(anchor).filter(({ place }) => !anchor.copyPlaces.includes(place));
    return findByNeighbours(copies, anchor.copyScore) ?? copies.find(({ place }) => place === anchor.place)?.start;
  }

  /** Each occurrence of the stretch, with how many of the anchor's neighbours it has. */
  private copies({
    length,
    first,
    content,
    before,
    after,
  }: Pick<Anchor, "length" | "first" | "content" | "before" | "after">) {
    const contentAt = this.hasher(length);
    const shared = (hashes: number[], from: number, step: number) =>
      countSameNeighbours(hashes.length, (distance) => hashes[distance] === this.hash(from + step * distance));
    const copies = [];
    for (let start = 0; start + length <= this.hashes.length; start++) {
      if (this.hashes[start] !== first || contentAt(start) !== content) continue;
      copies.push({
        start,
        place: this.places[start] ?? edge,
        score: shared(before, start - 1, -1) + shared(after, start + length, 1),
      });
    }
    return copies;
  }

  private hasher(length: number): (start: number) => number {
    let power = 1;
    for (let count = 0; count < length; count++) power = Math.imul(power, multiplier);
    return (start) => (this.prefix(start + length) - Math.imul(this.prefix(start), power)) | 0;
  }

  private hash(index: number): number {
    return this.hashes[index] ?? edge;
  }

  private prefix(length: number): number {
    return this.prefixes[length] ?? 0;
  }
}
