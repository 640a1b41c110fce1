import {
  ArrowDownZA,
  ArrowUpAZ,
  BetweenHorizontalStart,
  BetweenVerticalStart,
  ListX,
  type LucideProps,
} from "lucide-react";
import { useSyncExternalStore } from "react";
import { preview } from "../kit/excerpt";
import { HistoryTools, Tool } from "../kit/Tools";
import { cellName, columnName, span } from "./address";
import { type Separator, separators } from "./csv";
import { headerRows } from "./header";
import { fileRow } from "./selection";
import { headerRow, headers } from "./sheet";
import type { Table } from "./table";
import { useTotals } from "./totals";
import { t } from "./words";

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
        <Tool icon={BetweenHorizontalStart} label={t.insertRow} onClick={() => table.insert("rows")} />
        <Tool icon={BetweenVerticalStart} label={t.insertColumn} onClick={() => table.insert("columns")} />
        <Tool
          icon={ListX}
          label={t.deleteRows}
          disabled={!active || selection.columns.length > 0}
          onClick={() => table.remove("rows")}
        />
        <Tool
          icon={ColumnsX}
          label={t.deleteColumns}
          disabled={!active || selection.rows.length > 0}
          onClick={() => table.remove("columns")}
        />
      </span>
      <span className="editing-group">
        <Tool icon={ArrowUpAZ} label={t.ascending} {...sortTool(false)} />
        <Tool icon={ArrowDownZA} label={t.descending} {...sortTool(true)} />
      </span>
      <span className="table-filter">
        <input
          type="search"
          aria-label={t.filter}
          placeholder={t.filter}
          value={criteria.filter}
          onChange={({ target }) => table.arrange({ ...criteria, filter: target.value })}
        />
        <select
          aria-label={t.filterColumn}
          value={criteria.filterColumn ?? ""}
          onChange={({ target }) =>
            table.arrange({ ...criteria, filterColumn: target.value ? Number(target.value) : undefined })
          }
        >
          <option value="">{t.anyColumn}</option>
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
          {t.count(totals.count)}
          {totals.numbers > 0 && ` · ${t.sum(totals.sum)} · ${t.mean(totals.sum / totals.numbers)}`}
        </output>
      )}
      <span>
        {t.size(sheet.rows.length, sheet.columns.length)}
        {order.length < sheet.rows.length && ` · ${t.shown(order.length)}`}
      </span>
      <select
        aria-label={t.header}
        title={t.header}
        value={header}
        onChange={({ target }) => table.chooseHeader(Number(target.value))}
      >
        {[...headerChoices].map((row) => (
          <option key={row} value={row}>
            {row < 0 ? t.noHeader : t.headerIn(row + 1)}
          </option>
        ))}
      </select>
      <select
        aria-label={t.separator}
        title={t.separator}
        value={sheet.separator}
        onChange={({ target }) => table.readWith(target.value as Separator)}
      >
        {separators.map((separator) => (
          <option key={separator} value={separator}>
            {t.separators[separator]}
          </option>
        ))}
      </select>
    </div>
  );
}
