import { t } from "../../ui/i18n";
import type { SurfaceModule } from "../contract";
import { registerWorkbook } from "./workbook/source";

const table: SurfaceModule = (bridge) => {
  bridge.registerSource({
    id: "table",
    label: t.table.label,
    icon: "M4 4h16v16H4zM4 9.5h16M4 15h16M10 4v16",
    order: 20,
    accepts: (path) => /\.[ct]sv$/i.test(path),
    blank: { name: "table.csv", content: () => "" },
    maxBytes: 32 * 2 ** 20,
    operations: {
      update:
        '{id:"B2", fields:{value:"x"}} sets a cell, or every cell of a range; {id:"B2:C3", fields:{values:[["a","b"],["c","d"]]}} sets a range row by row. Ids are A1 addresses in the file: row 1 is its first row, even if that is a header. Values are strings, stored as given; formulas are not evaluated. Writing past the edge grows the table.',
      add: '{rows:[["a","b"]], before?:5} inserts rows; {columns:[["header","a"]], before?:"C"} inserts columns, each listed from row 1 down. A count in place of the list inserts empty ones. Without before, appends.',
      delete:
        '{id:"5:7"} removes rows; {id:"C:C"} removes columns; {id:"B2:C3"} only empties cells. Each operation sees the addresses as the ones before it left them, so delete from the bottom up.',
      header: "{row:5} says which row holds the column names, or with 0 that none does. The file is not changed.",
    },
    compare: async (versions) => (await import("./compare/comparison")).compareTables(versions),
    mount: async (container, document) => {
      const { mountTable } = await import("./mount");
      return mountTable(container, document, (selection) => bridge.publish("table", selection, document.path));
    },
  });
  registerWorkbook(bridge);
};

export default table;
