/** Follows lines, rows or other items through an edit of which only the result is known. */

import { diffArrays } from "diff";
import { uniqueBySignature } from "./copies";

/** Items that have no partner yet, between the same two neighbours in both versions. Ends lie just outside. */
export interface Gap {
  oldStart: number;
  oldEnd: number;
  newStart: number;
  newEnd: number;
}

/** Bounds the time of a diff. It only sees repeated items, and leaves them unpaired if more than this many differ. */
const maxRepeatedEdits = 500;

/** Which item of a list's new version each item of its old version has become. */
export class Matching {
  private readonly forward: Int32Array;
  private readonly backward: Int32Array;

  constructor(oldLength: number, newLength: number) {
    this.forward = new Int32Array(oldLength).fill(-1);
    this.backward = new Int32Array(newLength).fill(-1);
  }

  newIndex(oldIndex: number): number | undefined {
    const index = this.forward[oldIndex];
    return index === -1 ? undefined : index;
  }

  oldIndex(newIndex: number): number | undefined {
    const index = this.backward[newIndex];
    return index === -1 ? undefined : index;
  }

  /** Does nothing if either item has a partner. */
  pair(oldIndex: number, newIndex: number): void {
    if (this.forward[oldIndex] !== -1 || this.backward[newIndex] !== -1) return;
    this.forward[oldIndex] = newIndex;
    this.backward[newIndex] = oldIndex;
  }

  /** Pairs items whose text occurs once in each version, wherever they have moved. */
  pairUnique(old: readonly string[], next: readonly string[], accept = (_old: number, _next: number) => true): void {
    const places = uniquePlaces(next);
    for (const [text, from] of uniquePlaces(old)) {
      const to = places.get(text);
      if (from !== undefined && to !== undefined && accept(from, to)) this.pair(from, to);
    }
  }

  /** Pairs items with equal text. A repeated one, such as a closing brace, goes with its neighbours. */
  pairEqual(old: readonly string[], next: readonly string[]): void {
    this.pairUnique(old, next);
    const extend = (index: number, neighbour: number | undefined, step: number) => {
      if (neighbour !== undefined && old[index] === next[neighbour + step]) this.pair(index, neighbour + step);
    };
    for (let index = 1; index < old.length; index++) extend(index, this.newIndex(index - 1), 1);
    for (let index = old.length - 2; index >= 0; index--) extend(index, this.newIndex(index + 1), -1);
    for (const { oldStart, oldEnd, newStart, newEnd } of this.gaps()) {
      const [before, after] = [old.slice(oldStart, oldEnd), next.slice(newStart, newEnd)];
      const [had, has] = [new Set(before), new Set(after)];
      const oneSided = before.filter((text) => !has.has(text)).length + after.filter((text) => !had.has(text)).length;
      let [from, to] = [oldStart, newStart];
      for (const part of diffArrays(before, after, { maxEditLength: oneSided + maxRepeatedEdits }) ?? []) {
        if (part.removed) from += part.count;
        else if (part.added) to += part.count;
        else for (const _ of part.value) this.pair(from++, to++);
      }
    }
  }

  gaps(): Gap[] {
    const gaps: Gap[] = [];
    for (let oldStart = 0, oldEnd = 0; oldStart < this.forward.length; oldStart = ++oldEnd) {
      while (this.forward[oldEnd] === -1) oldEnd++;
      if (oldEnd === oldStart) continue;
      const newStart = (this.forward[oldStart - 1] ?? -1) + 1;
      let newEnd = newStart;
      while (this.backward[newEnd] === -1) newEnd++;
      const sameNeighbour = newEnd === (this.forward[oldEnd] ?? this.backward.length);
      if (newEnd > newStart && sameNeighbour) gaps.push({ oldStart, oldEnd, newStart, newEnd });
    }
    return gaps;
  }
}

/** Matches the items that are unchanged. */
export function matchEqual(old: readonly string[], next: readonly string[]): Matching {
  const matching = new Matching(old.length, next.length);
  matching.pairEqual(old, next);
  return matching;
}

const uniquePlaces = (items: readonly string[]) => uniqueBySignature(items.keys(), (index) => [items[index] ?? ""]);
