import { type GridCell, GridCellKind, type Item, type Theme } from "@glideapps/glide-data-grid";
import { mergeAt, shownValue } from "./cell-details";
import type { Touched } from "./operations";
import type { Palette } from "./palette";
import { fileRow, type Layout } from "./selection";
import { headerRow, headerTop } from "./sheet";
import { storedMagnitude } from "./worksheet";

/** What the grid draws in each of its cells. It can join columns but not rows, so the later rows of a merged range repeat its value faintly. */
export function cellContents(layout: Layout, palette: Palette, flash: Touched | undefined): (cell: Item) => GridCell {
  const { sheet } = layout;

  function themeOf(row: number, column: number, isRepeat: boolean): Partial<Theme> | undefined {
    const [rowKey, columnKey] = [sheet.rows[row]?.key, sheet.columns[column]?.key];
    if (rowKey === undefined || columnKey === undefined) return palette.beyond;
    if (flash?.rows.has(rowKey) || flash?.columns.has(columnKey) || flash?.cells.get(rowKey)?.has(columnKey))
      return palette.flash;
    if (isRepeat || sheet.worksheet?.hiddenRows.has(row)) return palette.muted;
    return row >= headerTop(sheet) && row <= headerRow(sheet) ? palette.header : undefined;
  }

  return ([column, y]) => {
    const row = fileRow(layout, y);
    const [data, merge] = [shownValue(sheet, row, column), mergeAt(sheet, row, column)];
    return {
      kind: GridCellKind.Text,
      data,
      displayData: data.slice(0, 500).replace(/\r\n?|\n/g, " ↵ "),
      allowOverlay: false,
      themeOverride: themeOf(row, column, merge !== undefined && merge.top < row),
      span: merge && merge.right - merge.left > 1 ? [merge.left, merge.right - 1] : undefined,
      contentAlign: storedMagnitude(sheet.worksheet, row, column) === undefined ? undefined : "right",
    };
  };
}
