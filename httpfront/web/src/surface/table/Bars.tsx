import {
  ArrowDownZA,
  ArrowUpAZ,
  BetweenHorizontalStart,
  BetweenVerticalStart,
  ListX,
  type LucideProps,
} from "lucide-react";
import { useSyncExternalStore } from "react";
import { t } from "../../ui/i18n";
import { preview } from "../kit/excerpt";
import { HistoryTools, Tool } from "../kit/Tools";
import { cellName, columnName, span } from "./address";
import { type Separator, separators } from "./csv";
import { headerRows } from "./header";
import { fileRow } from "./selection";
import { headerRow, headers } from "./sheet";
import type { Table } from "./table";
import { useTotals } from "./totals";

const ColumnsX = (props: LucideProps) => <ListX {...props} style={{ rotate: "90deg" }} />;

export function Toolbar({ table }: { table: Table }) {
  const { sheet, criteria, selection } = useSyncExternalStore(table.subscribe, table.get);
  const { active } = table;
  const names = headers(sheet);
  const column = (active && sheet.columns[active.x]?.key) ?? criteria.sort?.column;
  const sortTool = (descending: boolean) => {
    const pressed = criteria.sort?.descending === descending && criteria.sort.column === column;
    const sort = pressed || column === undefined ? undefined : { column, descending };
    return { pressed, disabled: column === undefined, onClick: () => table.arrange({ ...criteria, sort }) };
  };
  return (
    <div className="editing-bar">
      <HistoryTools history={table.history} onStep={(direction) => table.step(direction)} />
      <span className="editing-group">
        <Tool icon={BetweenHorizontalStart} label={t.table.insertRow} onClick={() => table.insert("rows")} />
        <Tool icon={BetweenVerticalStart} label={t.table.insertColumn} onClick={() => table.insert("columns")} />
        <Tool
          icon={ListX}
          label={t.table.deleteRows}
          disabled={!active || selection.columns.length > 0}
          onClick={() => table.remove("rows")}
        />
        <Tool
          icon={ColumnsX}
          label={t.table.deleteColumns}
          disabled={!active || selection.rows.length > 0}
          onClick={() => table.remove("columns")}
        />
      </span>
      <span className="editing-group">
        <Tool icon={ArrowUpAZ} label={t.table.ascending} {...sortTool(false)} />
        <Tool icon={ArrowDownZA} label={t.table.descending} {...sortTool(true)} />
      </span>
      <span className="table-filter">
        <input
          type="search"
          aria-label={t.table.filter}
          placeholder={t.table.filter}
          value={criteria.filter}
          onChange={({ target }) => table.arrange({ ...criteria, filter: target.value })}
        />
        <select
          aria-label={t.table.filterColumn}
          value={criteria.filterColumn ?? ""}
          onChange={({ target }) =>
            table.arrange({ ...criteria, filterColumn: target.value ? Number(target.value) : undefined })
          }
        >
          <option value="">{t.table.anyColumn}</option>
          {sheet.columns.map(({ key }, index) => (
            <option key={key} value={key}>
              {preview(names[index] ?? "") || columnName(index)}
            </option>
          ))}
        </select>
      </span>
    </div>
  );
}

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
          {active && (
            <>
              <b>{cellName(fileRow(state, active.y), active.x)}</b> {table.valueAt(active.x, active.y).slice(0, 500)}
            </>
          )}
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
            {row < 0 ? t.table.noHeader : t.table.headerIn(row + 1)}
          </option>
        ))}
      </select>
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
    </div>
  );
}
