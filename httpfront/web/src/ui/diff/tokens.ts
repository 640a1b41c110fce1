/** Splits a line into pieces by its syntax, and by the words that differ from its partner's. */

import { diffWordsWithSpace } from "diff";
import hljs from "highlight.js/lib/common";
import type { Line, Side } from "./patch";

export interface Piece {
  text: string;
  className?: string;
  changed?: boolean;
}

/** In characters. Longer lines are most likely generated, and would hold up scrolling. */
const maxLine = 1000;

const highlighted = new WeakMap<Line[], Partial<Record<Side, Map<Line, Piece[]>>>>();

/** highlight.js's name for a file's language. */
export function languageOf(path: string): string | undefined {
  const name = path.split(/[./\\]/).at(-1) ?? "";
  return hljs.getLanguage(name) && name;
}

export function piecesOf(line: Line, side: Side, language: string | undefined): Piece[] {
  const sides = highlighted.get(line.block) ?? {};
  highlighted.set(line.block, sides);
  const lines = line.block.filter((each) => each[side] !== undefined && each.text.length <= maxLine);
  sides[side] ??= language ? highlight(lines, language) : new Map();
  return markRanges(sides[side].get(line) ?? [{ text: line.text }], changedRanges(line, side));
}

function highlight(lines: Line[], language: string): Map<Line, Piece[]> {
  const template = document.createElement("template");
  // The HTML parser would turn a CR into a line break.
  const code = lines.map(({ text }) => text.replaceAll("\r", " ")).join("\n");
  template.innerHTML = hljs.highlight(code, { language, ignoreIllegals: true }).value;
  const rows: Piece[][] = [[]];
  const walker = document.createTreeWalker(template.content, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const { textContent, parentElement } = walker.currentNode;
    for (const [at, text] of (textContent ?? "").split("\n").entries()) {
      if (at > 0) rows.push([]);
      rows.at(-1)?.push({ text, className: parentElement?.className });
    }
  }
  return new Map(lines.map((line, at) => [line, rows[at] ?? []]));
}

/** The words of a line that its partner lacks. None are marked if the two have little in common. */
export function changedRanges({ text, partner }: Line, side: Side): [from: number, to: number][] {
  if (!partner || Math.max(text.length, partner.text.length) > maxLine) return [];
  const [before, after] = side === "old" ? [text, partner.text] : [partner.text, text];
  const ranges: [number, number][] = [];
  let [at, common] = [0, 0];
  for (const { value, added, removed } of diffWordsWithSpace(before, after, { maxEditLength: 60 }) ?? []) {
    if (side === "old" ? added : removed) continue;
    if (added || removed) ranges.push([at, at + value.length]);
    else common += value.trim().length;
    at += value.length;
  }
  return common * 4 >= Math.min(before.trim().length, after.trim().length) ? ranges : [];
}

function markRanges(pieces: Piece[], ranges: [number, number][]): Piece[] {
  const edges = ranges.flat();
  let end = 0;
  return pieces.flatMap(({ text, className }) => {
    const start = end;
    end += text.length;
    const cuts = [start, ...edges.filter((edge) => edge > start && edge < end)];
    return cuts.map((from, at) => ({
      text: text.slice(from - start, (cuts[at + 1] ?? end) - start),
      className,
      changed: ranges.some(([first, last]) => from >= first && from < last),
    }));
  });
}
