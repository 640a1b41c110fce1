import { Store } from "../../kit/store";
import type { Sheet } from "../sheet";
import { Table } from "../table";
import { type BookSheet, indexOfSheet } from "./sheets";

interface WorkbookState {
  /** One for each sheet. None until the first rows have been read. */
  tables: Table[];
  shown?: Table;
  /** False while the tables have only their first rows. */
  isComplete: boolean;
}

/** An open workbook. Each sheet keeps its sort, filter and selection for as long as it keeps its name. */
export class Workbook extends Store<WorkbookState> {
  constructor(private readonly path: string) {
    super({ tables: [], isComplete: false });
  }

  get sheets(): Sheet[] {
    return this.get().tables.map((table) => table.get().sheet);
  }

  load(sheets: BookSheet[], isComplete = true): void {
    const [earlier, { tables: known, shown }] = [this.sheets, this.get()];
    const tables = sheets.map((sheet) => {
      const table = known[indexOfSheet(earlier, sheet.worksheet.name)];
      table?.load(sheet);
      return table ?? new Table(`${this.path}!${sheet.worksheet.name}`, sheet);
    });
    const first = tables.find((table) => !table.get().sheet.worksheet?.isHidden) ?? tables[0];
    this.set({ tables, isComplete, shown: shown && tables.includes(shown) ? shown : first });
  }

  show(table: Table): void {
    this.set({ shown: table });
  }
}
