/** Translates between the grid's selection, which counts rows of the view, and ranges of the file. */

import { CompactSelection, type GridSelection, type Rectangle } from "@glideapps/glide-data-grid";
import { clip, type Range, span } from "./address";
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

/** Keeps a selection on its cells while rows and columns come and go. What was deleted is no longer selected. */
export function follow(from: Layout, to: Layout, selection: GridSelection): GridSelection {
  const rowKeys = ({ sheet, order }: Layout) => order.map((row) => sheet.rows[row]?.key);
  const columnKeys = ({ sheet }: Layout) => sheet.columns.map(({ key }) => key);
  const [rows, columns] = [mover(rowKeys(from), rowKeys(to)), mover(columnKeys(from), columnKeys(to))];
  const moved = ({ x, y, width, height }: Rectangle): Rectangle[] => {
    const [across, down] = [columns(x, x + width), rows(y, y + height)];
    return across && down
      ? [{ x: across[0], y: down[0], width: across[1] - across[0], height: down[1] - down[0] }]
      : [];
  };
  const movedAll = ({ items }: CompactSelection, move: typeof rows) =>
    CompactSelection.create(items.map(([start, end]) => move(start, end)).filter((slice) => slice !== undefined));
  const whole = { rows: movedAll(selection.rows, rows), columns: movedAll(selection.columns, columns) };
  const [range] = selection.current ? moved(selection.current.range) : [];
  if (!selection.current || !range) return whole;
  const [x, y] = selection.current.cell;
  const [cell = range] = moved({ x, y, width: 1, height: 1 });
  return {
    ...whole,
    current: { cell: [cell.x, cell.y], range, rangeStack: selection.current.rangeStack.flatMap(moved) },
  };
}

/** Maps a stretch of one list to the stretch of another that holds its keys. Places past the end stay. */
function mover(from: (number | undefined)[], to: (number | undefined)[]) {
  let places: Map<number | undefined, number> | undefined;
  const place = (index: number) => {
    if (index >= from.length || from[index] === to[index]) return index;
    places ??= new Map(to.map((key, at) => [key, at]));
    return places.get(from[index]) ?? [];
  };
  return (start: number, end: number): [number, number] | undefined => {
    const kept = span(start, end).flatMap(place);
    return kept.length > 0
      ? [kept.reduce((a, b) => Math.min(a, b)), kept.reduce((a, b) => Math.max(a, b)) + 1]
      : undefined;
  };
}

/** The same cells in a later version of the sheet. */
export function relocate(from: Sheet, to: Sheet, ranges: Range[]): Range[] {
  const keys = (items: Sheet["columns"]) => items.map(({ key }) => key);
  const [rows, columns] = [mover(keys(from.rows), keys(to.rows)), mover(keys(from.columns), keys(to.columns))];
  return ranges.flatMap((range) => {
    const [down, across] = [rows(range.top, range.bottom), columns(range.left, range.right)];
    return down && across ? { top: down[0], bottom: down[1], left: across[0], right: across[1] } : [];
  });
}

/** Numbers as stretches of consecutive ones, each with its end just outside. */
function runs(numbers: number[]): [number, number][] {
  const found: [number, number][] = [];
  for (const number of Int32Array.from(numbers).sort()) {
    const last = found.at(-1);
    if (last && number <= last[1]) last[1] = number + 1;
    else found.push([number, number + 1]);
  }
  return found;
}
