/** Selecting lines of a diff, and what the model is told of them. */

import { type MouseEvent, useRef } from "react";
import { t } from "../i18n";
import { isTap, rangeStart } from "../tap-range";
import { formatHunk, type Hunk, isChanged, type Line, type Side, sideOf } from "./patch";

/** A line of a file's diff, on one side. */
export interface Place {
  file: string;
  side: Side;
  number: number;
}

/** Lines on one side of a file, both ends included. */
export interface Span {
  file: string;
  side: Side;
  first: number;
  last: number;
}

/** Of a longer hunk, the model gets this many lines on each side of the selection. */
const hunkReach = 25;
const maxCharacters = { text: 4000, hunk: 5000 };
/** An id has at most 256 bytes, and a character up to three. */
const maxIdPath = 75;

/** From one place to another. If they are on different sides, that is a span on each. */
export function spansBetween(lines: Line[], from: Place, to: Place): Span[] {
  const ends = [from, to].map(({ side, number }) => lines.findIndex((line) => line[side] === number));
  if (Math.min(...ends) < 0) return [];
  const between = lines.slice(Math.min(...ends), Math.max(...ends) + 1);
  const sides: Side[] = from.side === to.side ? [from.side] : ["old", "new"];
  return sides.flatMap((side) => {
    const numbers = between.flatMap((line) => (sides.length === 1 || sideOf(line) === side ? (line[side] ?? []) : []));
    const [first, last] = [numbers[0], numbers.at(-1)];
    return first && last ? { file: from.file, side, first, last } : [];
  });
}

/** All that a hunk changes. */
export function spansOfHunk(file: string, { lines }: Hunk): Span[] {
  return (["old", "new"] as const).flatMap((side) => {
    const numbers = lines.flatMap((line) => (isChanged(line) ? (line[side] ?? []) : []));
    const [first, last] = [numbers[0], numbers.at(-1)];
    return first && last ? { file, side, first, last } : [];
  });
}

const numbersOf = ({ first, last }: Span) => (first === last ? `${first}` : `${first}-${last}`);

/** An id has the end of its file's path, such as `src/a.go:new:12-14`. */
export const idPath = (file: string): string => file.slice(-maxIdPath).toWellFormed();

/** The inverse of a row's id. The span's `file` is an {@link idPath}. */
export function parseSpan(id: string): Span[] {
  const [, file, side, first, last = first] = /^(.*):(old|new):(\d+)(?:-(\d+))?$/s.exec(id) ?? [];
  return file === undefined ? [] : [{ file, side: side as Side, first: Number(first), last: Number(last) }];
}

export const covers = (span: Span, { file, side, number }: Place): boolean =>
  span.side === side && number >= span.first && number <= span.last && idPath(span.file) === idPath(file);

/** The spans, which are of one file, as a selection. `hunks` has the lines on screen, in runs without a gap. */
export function describeSpans(spans: Span[], hunks: Line[][]) {
  const elements = spans.map((span) => {
    const { file, side } = span;
    const isIn = (line: Line) => covers(span, { file, side, number: line[side] ?? 0 });
    const text = hunks.flatMap((lines) => lines.filter(isIn).map((line) => line.text)).join("\n");
    const around = hunks.flatMap((lines) => {
      const [first, last] = [lines.findIndex(isIn), lines.findLastIndex(isIn)];
      return first < 0 ? [] : formatHunk(lines.slice(Math.max(first - hunkReach, 0), last + 1 + hunkReach));
    });
    return {
      id: `${idPath(file)}:${side}:${numbersOf(span)}`,
      type: "diff",
      file,
      side,
      lines: numbersOf(span),
      text: shorten(text, maxCharacters.text),
      hunk: shorten(around.join("\n"), maxCharacters.hunk),
    };
  });
  const named = spans.at(-1);
  const name =
    named && `${named.file.replace(/^.*[\\/]/, "")}:${numbersOf(named)}${named.side === "old" ? " (old)" : ""}`;
  return {
    display: name ?? "",
    file: named?.file,
    elements,
    summary: spans.map((span) => t.diff.sides[span.side](numbersOf(span))).join(", "),
    facts: ['These are lines of a diff of your changes. Side "old" is the file before them, and "new" the file after.'],
  };
}

const shorten = (text: string, limit: number) =>
  text.length <= limit ? text : `${text.slice(0, limit).toWellFormed()}[… ${text.length - limit} characters cut]`;

/** Handlers for an element that holds lines: a click selects one, and a drag, Shift+click or second tap up to another. */
export function usePointing(onSelect: (from: Place, to: Place) => void) {
  const anchor = useRef<Place>(undefined);
  const dragging = useRef(false);
  const extend = (to: Place | undefined) => to && to.file === anchor.current?.file && onSelect(anchor.current, to);
  return {
    onMouseDown(event: MouseEvent) {
      const place = event.button === 0 && !isTap() ? placeAt(event.target) : undefined;
      dragging.current = place !== undefined;
      if (!place) return;
      if (event.shiftKey && anchor.current?.file === place.file)
        event.preventDefault(); // the browser would select text
      else anchor.current = place;
      extend(place);
    },
    onClick({ target, currentTarget }: MouseEvent) {
      const place = isTap() ? placeAt(target) : undefined;
      if (!place) return;
      const start = rangeStart(currentTarget, place, ({ file }) => file === place.file);
      onSelect(start, place);
    },
    onMouseOver(event: MouseEvent) {
      dragging.current &&= event.buttons === 1;
      if (dragging.current) extend(placeAt(event.target));
    },
  };
}

function placeAt(target: EventTarget): Place | undefined {
  const { file, side, number } = (target as Element).closest<HTMLElement>(".diff-line")?.dataset ?? {};
  return file === undefined ? undefined : { file, side: side as Side, number: Number(number) };
}
