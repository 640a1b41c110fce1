/** Finds the header among a table's first rows, under any titles, remarks and lines of keys and values. */

import { type Kind, kindOf } from "./column-type";

/** The header is among this many rows. */
export const headerRows = 50;
/** A row is compared with this many below it. */
export const bodyRows = 30;

interface Shape {
  index: number;
  values: string[];
  /** Undefined for an empty cell. */
  kinds: (Kind | undefined)[];
  filled: number;
  /** How many columns there are up to its last value. */
  extent: number;
  followsBlank: boolean;
}

/** The header's index, or -1 if the data starts without one. */
export function sniffHeader(rows: string[][]): number {
  const all = rows.map((_, index) => shapeOf(rows, index)).filter(({ filled }) => filled > 0);
  const shapes = withoutTitles(all);
  const first = shapes[0];
  if (!first || first.index >= headerRows) return -1;
  let best = 0;
  for (let at = 1; (shapes[at]?.index ?? headerRows) < headerRows; at++) {
    if (startsTable(shapes.slice(best, at), shapes.slice(at))) best = at;
  }
  const [header = first, ...body] = all.slice(all.indexOf(shapes[best] ?? first));
  const { unlike, alike } = compare(header, body);
  return unlike >= alike && (unlike > 0 || header.kinds.includes("text")) ? header.index : -1;
}

function shapeOf(rows: string[][], index: number): Shape {
  const values = (rows[index] ?? []).map((value) => value.trim());
  return {
    index,
    values,
    kinds: values.map((value) => (value ? kindOf(value) : undefined)),
    filled: values.filter(Boolean).length,
    extent: values.findLastIndex(Boolean) + 1,
    followsBlank: rows[index - 1]?.every((value) => !value.trim()) ?? false,
  };
}

/** Leaves out comments and, from a table of several columns, the rows with a single value. */
function withoutTitles(all: Shape[]): Shape[] {
  const widest = Math.max(...all.map(({ filled }) => filled));
  const shapes = all.filter(
    ({ values: [first = ""], filled }) => !/^#\s/.test(first) || (filled === widest && widest > 1),
  );
  const several = shapes.filter(({ filled }) => filled > 1);
  const rest = shapes.length - shapes.indexOf(several[0] as Shape);
  if (several.length === 0 || (several.length === 1 && (rest > 1 || shapes.length > 2))) return shapes;
  // A data frame leaves the header of its index empty, which may leave one name.
  const isFrameHeader = ({ extent }: Shape, next?: Shape) => widest === 2 && extent === 2 && next && !isLabels(next);
  return shapes.filter((shape, at) => shape.filled > 1 || isFrameHeader(shape, shapes[at + 1]));
}

const isLabels = ({ kinds }: Shape) => kinds.every((kind) => kind === undefined || kind === "text");
const isKeyAndValue = ({ values, filled }: Shape) => filled <= 2 && /[:：=]$/.test(values.find(Boolean) ?? "");
export const isYear = (value = "") => /^(19|20)\d\d$/.test(value);

/** Counts the columns of numbers or dates whose cell in `row` is unlike those below it, and those where it is alike. */
function compare(row: Shape, below: Shape[]): { unlike: number; alike: number } {
  const body = below.slice(0, bodyRows);
  const counts = { unlike: 0, alike: 0 };
  // A data frame without names numbers its columns.
  const isNumbering = row.values[0] === "" && row.values.slice(1).every((value, at) => value === String(at));
  for (const [column, own] of row.kinds.entries()) {
    const cells = body.filter(({ kinds }) => kinds[column]);
    const share = (holds: (shape: Shape) => boolean) => cells.filter(holds).length / cells.length;
    const kind = (["number", "date"] as const).find((each) => share(({ kinds }) => kinds[column] === each) > 0.5);
    if (!own || (!kind && own === "text")) continue;
    const namesYear = isYear(row.values[column]) && !(share(({ values }) => isYear(values[column])) > 0.5);
    if (kind ? own !== kind || namesYear || isNumbering : namesYear) counts.unlike++;
    else counts.alike++;
  }
  return counts;
}

/** Whether a row is the header, with the rows above it only an introduction and no table of their own. */
function startsTable(above: Shape[], [row, ...below]: Shape[]): boolean {
  const [top, ...others] = above;
  if (!top || !row || isKeyAndValue(row)) return false;
  if (above.every(isKeyAndValue)) return true;
  const { unlike, alike } = compare(row, below);
  if (alike > 0 || (unlike === 0 && !isLabels(row))) return false;

  const most = (size: "filled" | "extent") => Math.max(...above.map((shape) => shape[size]));
  if (row.filled > most("filled")) {
    // A header that leaves columns unnamed is as wide as its table, though not as full.
    const isWider = row.extent > most("extent") || !above.every(isLabels);
    const staysWider = below.filter(({ extent }) => extent > most("extent")).length * 2 >= below.length;
    const isApart = row.followsBlank || row.filled >= 2 * most("filled") || !isLabels(top);
    return (unlike > 0 || (isWider && isApart)) && (staysWider || row.followsBlank);
  }
  const topHeadsTable = isLabels(top) && others.length > 1 && compare(top, others).unlike >= unlike;
  return row.followsBlank && unlike > 0 && row.filled === most("filled") && !topHeadsTable;
}
