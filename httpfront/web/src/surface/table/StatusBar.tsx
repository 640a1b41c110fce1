import { useSyncExternalStore } from "react";
import { t } from "../../ui/i18n";
import { cellName, span } from "./address";
import { shownValue, sourceAt } from "./cell-details";
import { type Separator, separators } from "./csv";
import { DelimitedTable } from "./delimited-table";
import { headerRows } from "./header";
import { fileRow } from "./selection";
import { headerRow, headerTop, type Sheet } from "./sheet";
import type { Table } from "./table";
import { useTotals } from "./totals";

export function StatusBar({ table }: { table: Table }) {
  const state = useSyncExternalStore(table.subscribe, table.get);
  const { sheet, order, problem } = state;
  const { active } = table;
  const totals = useTotals(table);
  const header = headerRow(sheet);
  const headerChoices = new Set([...span(0, Math.min(headerRows, sheet.rows.length)), header, -1]);
  return (
    <div className="editing-bar table-status">
      {problem ? (
        <span className="table-problem" role="alert">
          {problem}
        </span>
      ) : (
        <output className="table-value">
          {active && <ActiveCell sheet={sheet} row={fileRow(state, active.y)} column={active.x} />}
        </output>
      )}
      {totals && (
        <output className="table-totals">
          {t.table.count(totals.count)}
          {totals.numbers > 0 && ` · ${t.table.sum(totals.sum)} · ${t.table.mean(totals.sum / totals.numbers)}`}
        </output>
      )}
      <span>
        {t.table.size(sheet.rows.length, sheet.columns.length)}
        {order.length < sheet.rows.length && ` · ${t.table.shown(order.length)}`}
      </span>
      <select
        aria-label={t.table.header}
        title={t.table.header}
        value={header}
        onChange={({ target }) => table.chooseHeader(Number(target.value))}
      >
        {[...headerChoices].map((row) => (
          <option key={row} value={row}>
            {row < 0 ? t.table.noHeader : t.table.headerIn((row === header ? headerTop(sheet) : row) + 1, row + 1)}
          </option>
        ))}
      </select>
      {table instanceof DelimitedTable && (
        <select
          aria-label={t.table.separator}
          title={t.table.separator}
          value={sheet.separator}
          onChange={({ target }) => table.readWith(target.value as Separator)}
        >
          {separators.map((separator) => (
            <option key={separator} value={separator}>
              {t.table.separators[separator]}
            </option>
          ))}
        </select>
      )}
    </div>
  );
}

/** In a workbook, the formula or the exact number follows the shown value. */
function ActiveCell({ sheet, row, column }: { sheet: Sheet; row: number; column: number }) {
  const [value, source] = [shownValue(sheet, row, column), sourceAt(sheet, row, column)];
  return (
    <>
      <b>{cellName(row, column)}</b> {value.slice(0, 500)}
      {source && source !== value && <code title={source}>{source}</code>}
    </>
  );
}
