import { type RefObject, useEffect } from "react";
import { clipboardHtml, clipboardText, parseClipboard } from "./clipboard";
import { EditableTable } from "./editable-table";
import type { Table } from "./table";

/** Above this many cells a copy is plain text only, since the HTML is ten times the size. */
const maxHtmlCells = 100_000;

/** A canvas is never the target of clipboard events, so they are caught on the document. */
export function useClipboard(table: Table, frame: RefObject<HTMLElement | null>): void {
  useEffect(() => {
    const editable = table instanceof EditableTable ? table : undefined;
    const listener = (event: ClipboardEvent) => {
      const data = event.clipboardData;
      if (!data || !table.active || table.get().typing || !frame.current?.contains(document.activeElement)) return;
      event.preventDefault();
      if (event.type === "paste") return editable?.paste(parseClipboard(data.getData("text/plain")));
      const lines = table.copy();
      data.setData("text/plain", clipboardText(lines));
      if (lines.length * (lines[0]?.length ?? 0) <= maxHtmlCells) data.setData("text/html", clipboardHtml(lines));
      if (event.type === "cut") editable?.fill("");
    };
    const listening = new AbortController();
    for (const type of ["copy", "cut", "paste"] as const) document.addEventListener(type, listener, listening);
    return () => listening.abort();
  }, [table, frame]);
}
