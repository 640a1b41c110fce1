/** What the chip, the mention and the model are told about selected cells besides their values. */

import { t } from "../../ui/i18n";
import type { SurfaceSelection } from "../contract";
import { excerpt, fileName, preview } from "../kit/excerpt";
import { area, columnName, idPrefix, rangeName, span } from "./address";
import { outline } from "./describe";
import type { Range } from "./range";
import { headerRow, headers } from "./sheet";
import type { TableState } from "./table";
import { remarksOn } from "./worksheet";

const maxNamed = 3;

/** `scattered` is the one id of a scattered selection. */
export function summarize(
  path: string,
  state: TableState,
  ranges: Range[],
  scattered: string | undefined,
): SurfaceSelection | null {
  const [first] = ranges;
  if (!first) return null;
  const { sheet } = state;
  const cells = ranges.reduce((sum, range) => sum + area(range), 0);
  const columns = [...new Set(ranges.flatMap(({ left, right }) => span(left, right)))].sort((a, b) => a - b);
  const names = columns.slice(0, maxNamed).map((column) => preview(headers(sheet)[column] ?? "") || columnName(column));
  const wholeColumns = first.top <= headerRow(sheet) + 1 && first.bottom >= sheet.rows.length && cells > columns.length;
  const byAddress = ranges.length === 1 && !(wholeColumns && columns.length <= maxNamed);
  const place = byAddress ? rangeName(first) : `${names.join(", ")}${columns.length > maxNamed ? "…" : ""}`;
  const name = idPrefix(sheet) + place;
  const facts = viewFacts(state, ranges);
  return {
    resource: { path, display: `${fileName(path)} ${name}` },
    elements: outline(sheet, ranges, scattered),
    summary: cells === 1 ? name : `${name}, ${t.table.cells(cells)}`,
    ...(facts.length > 0 && { facts }),
  };
}

function viewFacts({ sheet, order, criteria: { sort, filter, filterColumn } }: TableState, ranges: Range[]): string[] {
  const named = (key: number | undefined) => {
    const index = sheet.columns.findIndex((column) => column.key === key);
    const header = preview(headers(sheet)[index] ?? "");
    return index < 0 ? undefined : `column ${columnName(index)}${header && ` (${JSON.stringify(header)})`}`;
  };
  const facts = [];
  if (sheet.worksheet)
    facts.push(`on the sheet ${JSON.stringify(sheet.worksheet.name)}`, ...remarksOn(sheet.worksheet));
  const sortedBy = named(sort?.column);
  if (sortedBy) {
    const direction = sort?.descending ? "descending" : "ascending";
    facts.push(`the user's view is sorted by ${sortedBy}, ${direction}; the file is not, and addresses are the file's`);
  }
  if (filter) {
    const condition = `${named(filterColumn) ?? "any column"} contains ${JSON.stringify(excerpt(filter, 200))}`;
    facts.push(
      `the user's view is filtered to rows where ${condition}, and shows ${order.length} of ${sheet.rows.length} rows`,
    );
    const shown = new Set(order);
    const isHidden = (row: number) => row < sheet.rows.length && !shown.has(row);
    if (ranges.some(({ top, bottom }) => span(top, bottom).some(isHidden))) {
      facts.push("the selection includes rows that this filter hides");
    }
  }
  return facts;
}
