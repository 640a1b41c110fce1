import type { SurfaceDocument, SurfaceView } from "../contract";
import { rendered } from "../kit/render";
import { DelimitedTable } from "./delimited-table";
import { EditableTable } from "./editable-table";
import { TableView } from "./TableView";
import { type Publish, readOnlyView, tableView } from "./view";

export function mountTable(container: HTMLElement, document: SurfaceDocument, publish: Publish): SurfaceView {
  if (document.readOnly) {
    const table = new DelimitedTable(document.path, document.text);
    const { view } = readOnlyView(table, document, publish);
    return rendered({ ...view, reload: (text) => table.reload(text) }, container, <TableView table={table} />);
  }
  const table = new EditableTable(document);
  return rendered(tableView(table, document, publish), container, <TableView table={table} />);
}
