import type { SurfaceDocument, SurfaceSelection, SurfaceView } from "../contract";
import { rendered } from "../kit/render";
import { StatusBar, Toolbar } from "./Bars";
import { Grid } from "./Grid";
import { Table } from "./table";
import { tableView } from "./view";
import "@glideapps/glide-data-grid/dist/index.css";
import "./table.css";

export function mountTable(
  container: HTMLElement,
  document: SurfaceDocument,
  publish: (selection: SurfaceSelection | null) => void,
): SurfaceView {
  const table = new Table(document);
  return rendered(
    tableView(table, document, publish),
    container,
    <div className="editing-surface">
      <Toolbar table={table} />
      <Grid table={table} />
      <StatusBar table={table} />
    </div>,
  );
}
