import type { ReactNode } from "react";
import { excerpt } from "../../kit/excerpt";
import { cellName, columnName } from "../address";
import { headers, rowValues } from "../sheet";
import { editTexts } from "./cell-edit";
import { type ChangedRow, columnId, type Line, rowId, type TableDifferences } from "./differences";
import "./changed-rows.css";

interface Props {
  table: TableDifferences;
  rows: ChangedRow[];
  /** The differences of whole columns that can be selected here. */
  columns?: string[];
  /** What a workbook puts before the ids of this sheet's differences. */
  prefix: string;
}

/** Of a wider table, only the first columns and those with a difference are shown. */
const maxColumns = 30;
const leadingColumns = 3;
/** Of a longer value, only the start is shown. */
const maxLength = 300;

const kindOf = ({ before, after }: Line) =>
  before === undefined ? "added" : after === undefined ? "removed" : undefined;

/** Some rows of a table under its header, with what differs in them. */
export function ChangedRows({ table: { sheets, columns: all }, rows, columns: columnIds = [], prefix }: Props) {
  const differences = new Set([...columnIds, ...rows.flatMap((row) => row.differences)]);
  const differs = (column: Line) =>
    differences.has(columnId(column) ?? "") ||
    rows.some(({ after = 0 }) => differences.has(cellName(after, column.after ?? 0)));
  const shown = all.length <= maxColumns ? all : all.filter((column, at) => at < leadingColumns || differs(column));
  const columns = (shown.length > leadingColumns || rows.every((row) => !rowId(row)) ? shown : all).slice(
    0,
    4 * maxColumns,
  );
  const selectable = (id: string | undefined, content: ReactNode) =>
    id && differences.has(id) ? (
      <button type="button" data-difference={prefix + id}>
        {content}
      </button>
    ) : (
      <span>{content}</span>
    );

  function headerOf({ before = 0, after }: Line): string {
    const [sheet, index] = after === undefined ? [sheets.before, before] : [sheets.after, after];
    return headers(sheet)[index] || columnName(index);
  }

  function cellsOf(row: ChangedRow) {
    const [was, is] = [rowValues(sheets.before, row.before ?? -1), rowValues(sheets.after, row.after ?? -1)];
    return columns.map((column) => {
      const place = (side: "before" | "after", values: string[]) => ({
        sheet: sheets[side],
        row: row[side] ?? 0,
        column: column[side] ?? 0,
        value: values[column[side] ?? -1] ?? "",
      });
      const id = kindOf(row) || kindOf(column) ? "" : cellName(row.after ?? 0, column.after ?? 0);
      if (!differences.has(id)) {
        return (
          <td key={column.key} data-kind={kindOf(row) ? undefined : kindOf(column)}>
            <span>{excerpt(is[column.after ?? -1] ?? was[column.before ?? -1] ?? "", maxLength)}</span>
          </td>
        );
      }
      const [before, after] = editTexts(place("before", was), place("after", is), maxLength);
      return (
        <td key={column.key} data-kind="changed">
          <button type="button" data-difference={prefix + id}>
            <del>{before}</del> <ins>{after}</ins>
          </button>
        </td>
      );
    });
  }

  return (
    <div className="changed-rows" tabIndex={0}>
      <table>
        <thead>
          <tr>
            <td />
            {columns.map((column) => (
              <th key={column.key} scope="col" data-kind={kindOf(column)}>
                {selectable(columnId(column), headerOf(column))}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row) => (
            <tr key={row.key} data-kind={kindOf(row)}>
              <th scope="row">{selectable(rowId(row), rowId(row)?.replace("-", "−") ?? (row.after ?? 0) + 1)}</th>
              {cellsOf(row)}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
