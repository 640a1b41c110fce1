/** Lines of a text file as the model reads them. Their ids are `L3` and `L3-L7`. */

import { EditorSelection, type SelectionRange, type Text } from "@codemirror/state";
import { t } from "../../ui/i18n";
import type { DocumentPage, ElementRow, ReadRequest, SurfaceSelection } from "../contract";
import { excerpt, fileName, preview } from "../kit/excerpt";

/** Counted from 1, both included. */
export interface Lines {
  first: number;
  last: number;
}

/** Characters, in a selection and in one line of a page. */
const limits = { selection: 5000, line: 2000 };

const maxNamed = 3;

export function parseLines(id: string, text: Text): Lines | undefined {
  const [, from, to = from] = /^L?(\d+)(?:-L?(\d+))?$/i.exec(id) ?? [];
  const [first, last] = [Number(from), Math.min(Number(to), text.lines)];
  return first >= 1 && first <= last ? { first, last } : undefined;
}

export const idOf = ({ first, last }: Lines): string => (first === last ? `L${first}` : `L${first}-L${last}`);

export function linesOf({ from, to }: SelectionRange, text: Text): Lines {
  // A selection that ends with a line break does not reach into the next line.
  return { first: text.lineAt(from).number, last: text.lineAt(Math.max(from, to - 1)).number };
}

export function outline(range: SelectionRange, text: Text): ElementRow {
  const id = idOf(linesOf(range, text));
  return { id, type: "lines", text: preview(text.sliceString(range.from, Math.min(range.to, range.from + 400))) };
}

/** Whole lines, with the last one's line break. The cursor is at their start. */
export function rangeOf({ first, last }: Lines, text: Text): SelectionRange {
  return EditorSelection.range(Math.min(text.length, text.line(last).to + 1), text.line(first).from);
}

/** The ranges as they are published. */
export function selectionOf(path: string, ranges: readonly SelectionRange[], text: Text): SurfaceSelection | null {
  const elements = ranges.map((range) => outline(range, text));
  const all = [...new Set(elements.map(({ id }) => id.replaceAll("L", "")))];
  if (all.length === 0) return null;
  const numbers = all.length > maxNamed ? [...all.slice(0, maxNamed), "…"] : all;
  const listed = numbers.join(", ");
  return {
    resource: { path, display: `${fileName(path)}:${numbers.join(",")}` },
    elements,
    summary: /^\d+$/.test(listed) ? t.text.line(listed) : t.text.lines(listed),
  };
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
