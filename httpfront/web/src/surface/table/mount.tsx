import type { SurfaceDocument, SurfaceView } from "../contract";
import { rendered } from "../kit/render";
import { EditableTable } from "./editable-table";
import { TableView } from "./TableView";
import { type Publish, tableView } from "./view";

export function mountTable(container: HTMLElement, document: SurfaceDocument, publish: Publish): SurfaceView {
  const table = new EditableTable(document);
  return rendered(tableView(table, document, publish), container, <TableView table={table} />);
}
