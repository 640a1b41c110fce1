/** Lines of a text file as the model reads them. Their ids are `L3` and `L3-L7`. */

import type { SelectionRange, Text } from "@codemirror/state";
import { excerpt, preview } from "../../editing/excerpt";
import type { DocumentPage, ElementRow, ReadRequest } from "../../surface/contract";

/** Counted from 1, both included. */
export interface Lines {
  first: number;
  last: number;
}

/** Characters, in a selection and in one line of a page. */
const limits = { selection: 5000, line: 2000 };

export function parseLines(id: string, text: Text): Lines | undefined {
  const [, from, to = from] = /^L?(\d+)(?:-L?(\d+))?$/i.exec(id) ?? [];
  const [first, last] = [Number(from), Math.min(Number(to), text.lines)];
  return first >= 1 && first <= last ? { first, last } : undefined;
}

export function linesOf({ from, to }: SelectionRange, text: Text): Lines {
  // A selection that ends with a line break does not reach into the next line.
  return { first: text.lineAt(from).number, last: text.lineAt(Math.max(from, to - 1)).number };
}

export function outline(range: SelectionRange, text: Text): ElementRow {
  const { first, last } = linesOf(range, text);
  const id = first === last ? `L${first}` : `L${first}-L${last}`;
  return { id, type: "lines", text: preview(text.sliceString(range.from, Math.min(range.to, range.from + 400))) };
}

export function describe(range: SelectionRange, text: Text): ElementRow {
  const { first, last } = linesOf(range, text);
  const row = outline(range, text);
  const whole = text.sliceString(text.line(first).from, text.line(last).to);
  const selected = text.sliceString(range.from, range.to);
  return {
    ...row,
    text: excerpt(whole, limits.selection),
    ...(first === last && selected.trim() !== whole.trim() && { selected: excerpt(selected, limits.line) }),
    ...(whole.length > limits.selection && { note: `surface_read with ids ["${row.id}"] gives every line` }),
  };
}

export function readLines(text: Text, { ids, offset, limit }: ReadRequest): DocumentPage {
  const asked = ids?.map((id) => {
    const lines = parseLines(id, text);
    if (!lines) throw new Error(`there are no lines "${id}"; write "L3" or "L3-L7", up to L${text.lines}`);
    return lines;
  });
  const elements: ElementRow[] = [];
  let total = 0;
  for (const { first, last } of asked ?? [{ first: 1, last: text.lines }]) {
    for (let line = first + Math.max(0, offset - total); line <= last && elements.length < limit; line++) {
      elements.push({ id: `L${line}`, type: "line", text: excerpt(text.line(line).text, limits.line) });
    }
    total += last - first + 1;
  }
  return { elements, total, notes: ["this view is read-only; change the file with the edit tool"] };
}
