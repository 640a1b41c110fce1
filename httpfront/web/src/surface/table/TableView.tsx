import type { ReactNode } from "react";
import { Grid } from "./Grid";
import { StatusBar } from "./StatusBar";
import { Toolbar } from "./Toolbar";
import type { Table } from "./table";
import "@glideapps/glide-data-grid/dist/index.css";
import "./table.css";

/** `children` stand right below the grid. */
export function TableView({ table, children }: { table: Table; children?: ReactNode }) {
  return (
    <div className="editing-surface">
      <Toolbar table={table} />
      <Grid key={table.name} table={table} />
      {children}
      <StatusBar table={table} />
    </div>
  );
}
