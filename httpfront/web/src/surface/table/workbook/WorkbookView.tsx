import { useSyncExternalStore } from "react";
import { t } from "../../../ui/i18n";
import { TableView } from "../TableView";
import type { Workbook } from "./workbook";
import "./workbook.css";

export function WorkbookView({ workbook }: { workbook: Workbook }) {
  const { tables, shown, isComplete } = useSyncExternalStore(workbook.subscribe, workbook.get);
  if (!shown) return null;
  return (
    <TableView table={shown}>
      <div className="editing-bar workbook-sheets">
        <nav aria-label={t.workbook.sheets}>
          {tables.map((table) => {
            const { name, isHidden } = table.get().sheet.worksheet ?? {};
            return (
              <button
                key={name}
                type="button"
                className="editing-choice"
                aria-pressed={table === shown}
                data-hidden={isHidden}
                title={isHidden ? t.workbook.hiddenSheet : undefined}
                onClick={() => workbook.show(table)}
              >
                {name}
              </button>
            );
          })}
        </nav>
        {!isComplete && <span role="status">{t.workbook.readingRest}</span>}
      </div>
    </TableView>
  );
}
