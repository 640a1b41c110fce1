import type { Piece } from "./tokens";

/** The `tab-size` of a diff's line. */
const tabSize = 4;

/** The width of a line's leading spaces and tabs, in columns. */
export function indentColumns(text: string): number {
  return [...indentOf(text)].reduce((column, blank) => column + (blank === " " ? 1 : tabSize - (column % tabSize)), 0);
}

/** Parts a line's pieces into those of its indent and the rest. */
export function splitIndent(text: string, pieces: Piece[]): [indent: Piece[], rest: Piece[]] {
  const [indent, rest]: [Piece[], Piece[]] = [[], []];
  let left = indentOf(text).length;
  for (const piece of pieces) {
    if (left > 0) indent.push({ ...piece, text: piece.text.slice(0, left) });
    if (left < piece.text.length) rest.push({ ...piece, text: piece.text.slice(left) });
    left = Math.max(left - piece.text.length, 0);
  }
  return [indent, rest];
}

function indentOf(text: string): string {
  return /^[ \t]*/.exec(text)?.[0] ?? "";
}
