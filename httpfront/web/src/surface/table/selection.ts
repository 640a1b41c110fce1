/** Translates between the grid's selection, which counts rows of the view, and ranges of the file. */

import { CompactSelection, type GridSelection, type Rectangle } from "@glideapps/glide-data-grid";
import { cached } from "../kit/cached";
import { clip, span } from "./address";
import type { Range } from "./range";
import type { Sheet } from "./sheet";

export interface Layout {
  sheet: Sheet;
  /** The file's row for each row of the view. */
  order: readonly number[];
}

export const nothing: GridSelection = { rows: CompactSelection.empty(), columns: CompactSelection.empty() };

/** The empty rows that the view shows below the table continue the file. */
export function fileRow({ sheet, order }: Layout, viewRow: number): number {
  return order[viewRow] ?? sheet.rows.length + viewRow - order.length;
}

export function rectangles({ sheet, order }: Layout, { current, rows, columns }: GridSelection): Rectangle[] {
  const [width, height] = [Math.max(1, sheet.columns.length), Math.max(1, order.length)];
  return [
    ...(current ? [...current.rangeStack, current.range] : []),
    ...rows.items.map(([y, end]) => ({ x: 0, y, width, height: end - y })),
    ...columns.items.map(([x, end]) => ({ x, y: 0, width: end - x, height })),
  ];
}

/** Without the empty cells beyond the table, unless nothing else is in the rectangle. */
export function trimmed({ sheet, order }: Layout, rectangle: Rectangle): Rectangle {
  const width = Math.min(rectangle.width, sheet.columns.length - rectangle.x);
  const height = Math.min(rectangle.height, order.length - rectangle.y);
  return { ...rectangle, width: width > 0 ? width : rectangle.width, height: height > 0 ? height : rectangle.height };
}

export function fileRanges(layout: Layout, selection: GridSelection): Range[] {
  const ranges = rectangles(layout, selection).flatMap((rectangle) => {
    const { x, y, width, height } = trimmed(layout, rectangle);
    const rows = span(y, y + height).map((row) => fileRow(layout, row));
    return runs(rows).map(([top, bottom]) => ({ top, bottom, left: x, right: x + width }));
  });
  return [...new Map(ranges.map((range) => [Object.values(range).join(), range])).values()];
}

/** Selects what the view shows of the ranges. */
export function selectionOf(layout: Layout, ranges: Range[]): GridSelection {
  const viewRows = new Map(layout.order.map((row, viewRow) => [row, viewRow]));
  const inside = ranges.flatMap((range) => clip(range, layout.sheet) ?? []);
  const [range, ...rangeStack] = [...Map.groupBy(inside, ({ left, right }) => `${left}:${right}`).values()].flatMap(
    (group) => {
      const { left = 0, right = 0 } = group[0] ?? {};
      const rows = group.flatMap(({ top, bottom }) => span(top, bottom).flatMap((row) => viewRows.get(row) ?? []));
      return runs(rows).map(([y, end]) => ({ x: left, y, width: right - left, height: end - y }));
    },
  );
  return range ? { ...nothing, current: { cell: [range.x, range.y], range, rangeStack } } : nothing;
}

export function cellSelection(x: number, y: number): GridSelection {
  return { ...nothing, current: { cell: [x, y], range: { x, y, width: 1, height: 1 }, rangeStack: [] } };
}

/**
 * Keeps a selection on exactly its cells while rows and columns come, go and move. What was deleted or hidden is no
 * longer selected. The empty cells beyond the table stay beyond it, unless the user has just `filled` them.
 */
export function follow(from: Layout, to: Layout, selection: GridSelection, filled = false): GridSelection {
  const rowKeys = ({ sheet, order }: Layout) => order.map((row) => sheet.rows[row]?.key);
  const columnKeys = ({ sheet }: Layout) => sheet.columns.map(({ key }) => key);
  const rows = mover(rowKeys(from), rowKeys(to), filled);
  const columns = mover(columnKeys(from), columnKeys(to), filled);
  const moved = (rectangle: Rectangle): Rectangle[] => {
    const { x, y, width, height } = filled ? rectangle : trimmed(from, rectangle);
    const across = columns(x, x + width);
    return rows(y, y + height).flatMap(([top, bottom]) =>
      across.map(([left, right]) => ({ x: left, y: top, width: right - left, height: bottom - top })),
    );
  };
  const movedAll = ({ items }: CompactSelection, move: typeof rows) =>
    CompactSelection.create(items.flatMap(([start, end]) => move(start, end)));
  const whole = { rows: movedAll(selection.rows, rows), columns: movedAll(selection.columns, columns) };
  if (!selection.current) return whole;
  const parts = [...selection.current.rangeStack, selection.current.range].flatMap(moved);
  const [x, y] = selection.current.cell;
  const [cell = parts.at(-1)] = moved({ x, y, width: 1, height: 1 });
  const range = cell && parts.findLast((part) => contains(part, cell));
  if (!cell || !range) return whole;
  return { ...whole, current: { cell: [cell.x, cell.y], range, rangeStack: parts.filter((part) => part !== range) } };
}

function contains({ x, y, width, height }: Rectangle, cell: Rectangle): boolean {
  return cell.x >= x && cell.x < x + width && cell.y >= y && cell.y < y + height;
}

/** Maps a stretch of one list to the stretches of another that hold its keys. */
function mover(from: (number | undefined)[], to: (number | undefined)[], filled: boolean) {
  let places: Map<number | undefined, number> | undefined;
  const place = (index: number) => {
    if (index >= from.length) return filled ? index : index + to.length - from.length;
    if (from[index] === to[index]) return index;
    places ??= new Map(to.map((key, at) => [key, at]));
    return places.get(from[index]) ?? [];
  };
  return (start: number, end: number) => runs(span(start, end).flatMap(place));
}

/** A range by the keys of its rows and columns, which stay with them through edits. */
export interface CellKeys {
  rows: number[];
  columns: number[];
}

export function keysOf(sheet: Sheet, ranges: Range[]): CellKeys[] {
  return ranges.map(({ top, left, bottom, right }) => ({
    rows: sheet.rows.slice(top, bottom).map(({ key }) => key),
    columns: sheet.columns.slice(left, right).map(({ key }) => key),
  }));
}

/** Where those cells are in this version of the sheet. */
export function rangesOfKeys(sheet: Sheet, cells: CellKeys[]): Range[] {
  const stretches = (items: Sheet["columns"], keys: number[]) => {
    const places = placesOf(items);
    return runs(keys.flatMap((key) => places.get(key) ?? []));
  };
  return cells.flatMap(({ rows, columns }) => {
    const across = stretches(sheet.columns, columns);
    return stretches(sheet.rows, rows).flatMap(([top, bottom]) =>
      across.map(([left, right]) => ({ top, left, bottom, right })),
    );
  });
}

const placesOf = cached((items: Sheet["columns"]) => new Map(items.map(({ key }, index) => [key, index])));

/** Numbers as stretches of consecutive ones, each with its end just outside. */
export function runs(numbers: number[]): [number, number][] {
  const found: [number, number][] = [];
  for (const number of Int32Array.from(numbers).sort()) {
    const last = found.at(-1);
    if (last && number <= last[1]) last[1] = number + 1;
    else found.push([number, number + 1]);
  }
  return found;
}
