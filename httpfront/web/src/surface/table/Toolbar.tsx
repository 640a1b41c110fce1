import {
  ArrowDownZA,
  ArrowUpAZ,
  BetweenHorizontalStart,
  BetweenVerticalStart,
  Eye,
  ListX,
  type LucideProps,
} from "lucide-react";
import { useSyncExternalStore } from "react";
import { t } from "../../ui/i18n";
import { preview } from "../kit/excerpt";
import { HistoryTools, Tool } from "../kit/Tools";
import { columnName } from "./address";
import { EditableTable } from "./editable-table";
import { headers } from "./sheet";
import type { Table } from "./table";

const ColumnsX = (props: LucideProps) => <ListX {...props} style={{ rotate: "90deg" }} />;

export function Toolbar({ table }: { table: Table }) {
  const { sheet, criteria } = useSyncExternalStore(table.subscribe, table.get);
  const { active } = table;
  const names = headers(sheet);
  const hiddenRows = sheet.worksheet?.hiddenRows.size ?? 0;
  const column = (active && sheet.columns[active.x]?.key) ?? criteria.sort?.column;
  const sortTool = (descending: boolean) => {
    const pressed = criteria.sort?.descending === descending && criteria.sort.column === column;
    const sort = pressed || column === undefined ? undefined : { column, descending };
    return { pressed, disabled: column === undefined, onClick: () => table.arrange({ ...criteria, sort }) };
  };
  return (
    <div className="editing-bar">
      {table instanceof EditableTable && <EditingTools table={table} />}
      <span className="editing-group">
        <Tool icon={ArrowUpAZ} label={t.table.ascending} {...sortTool(false)} />
        <Tool icon={ArrowDownZA} label={t.table.descending} {...sortTool(true)} />
        {hiddenRows > 0 && (
          <Tool
            icon={Eye}
            label={t.table.showHidden(hiddenRows)}
            pressed={criteria.showsHidden ?? false}
            onClick={() => table.arrange({ ...criteria, showsHidden: !criteria.showsHidden })}
          />
        )}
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

function EditingTools({ table }: { table: EditableTable }) {
  const { selection } = useSyncExternalStore(table.subscribe, table.get);
  const { active } = table;
  return (
    <>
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
    </>
  );
}
