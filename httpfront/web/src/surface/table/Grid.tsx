import {
  DataEditorCore,
  type DataEditorCoreProps,
  type DataEditorRef,
  type GridKeyEventArgs,
  type GridSelection,
  ImageWindowLoaderImpl,
  loadingCellRenderer,
  markerCellRenderer,
  textCellRenderer,
} from "@glideapps/glide-data-grid";
import {
  type ComponentProps,
  useCallback,
  useEffect,
  useLayoutEffect,
  useMemo,
  useRef,
  useState,
  useSyncExternalStore,
} from "react";
import { flushSync } from "react-dom";
import { t } from "../../ui/i18n";
import { typesCharacter } from "../../ui/shortcuts";
import { isSwipe, isTap, rangeStart } from "../../ui/tap-range";
import { preview } from "../kit/excerpt";
import { historyKey } from "../kit/history";
import { cellName, columnName, span } from "./address";
import { CellEditor } from "./CellEditor";
import { cellContents } from "./cell-contents";
import { EditableTable } from "./editable-table";
import { drawNoteMarks } from "./note-marks";
import { usePalette } from "./palette";
import { fileRow } from "./selection";
import { headerRow, headers, rowValues, type Sheet } from "./sheet";
import { sampleRows } from "./sniff";
import type { Table } from "./table";
import { useClipboard } from "./useClipboard";

const keybindings = { copy: false, cut: false, paste: false, activateCell: "Enter|F2", delete: "Backspace|Delete" };
const images = new ImageWindowLoaderImpl();

export function Grid({ table }: { table: Table }) {
  const state = useSyncExternalStore(table.subscribe, table.get);
  const { sheet, order, selection, criteria, flash, reveal, typing, marks } = state;
  const editable = table instanceof EditableTable ? table : undefined;
  const frame = useRef<HTMLDivElement>(null);
  const grid = useRef<DataEditorRef>(null);
  const palette = usePalette();
  const [widths, setWidths] = useState<Record<string, number>>({});
  const [box, setBox] = useState<ComponentProps<typeof CellEditor>["box"]>({
    left: 0,
    top: 0,
    minWidth: 0,
    minHeight: 0,
  });
  useClipboard(table, frame);

  const columns = useMemo(() => {
    const names = headers(sheet);
    const natural = naturalWidths(sheet);
    // One column and one row more than the table has, to type into.
    return span(0, Math.max(sheet.columns.length + 1, 4)).map((index) => {
      const key = sheet.columns[index]?.key;
      const id = String(key ?? `beyond ${index}`);
      const arrow = criteria.sort && criteria.sort.column === key ? (criteria.sort.descending ? " ↓" : " ↑") : "";
      return {
        id,
        title: `${columnName(index)}${arrow}  ${preview(names[index] ?? "")}`,
        width: widths[id] ?? natural[index] ?? 100,
      };
    });
  }, [sheet, criteria.sort, widths]);

  // The grid repaints for a new getCellContent but not for a new drawCell, so the two are made together.
  const { getCellContent, drawCell } = useMemo(() => {
    const getCellContent = cellContents({ sheet, order }, palette, flash);
    const drawCell = marks?.length ? drawNoteMarks(marks, { sheet, order }, palette.note) : undefined;
    return { getCellContent, drawCell };
  }, [sheet, order, flash, marks, palette]);

  const renderers = useMemo(() => {
    const fileNumbers: typeof markerCellRenderer = {
      ...markerCellRenderer,
      draw: (args, cell) =>
        markerCellRenderer.draw({ ...args, cell: { ...cell, row: fileRow(table.get(), cell.row - 1) + 1 } }, cell),
    };
    return [textCellRenderer, loadingCellRenderer, fileNumbers] as unknown as DataEditorCoreProps["renderers"];
  }, [table]);

  const placeEditor = useCallback(() => {
    const cell = table.get().typing && table.active;
    const bounds = cell && grid.current?.getBounds(cell.x, cell.y);
    const origin = frame.current?.getBoundingClientRect();
    if (bounds && origin)
      setBox({ left: bounds.x - origin.x, top: bounds.y - origin.y, minWidth: bounds.width, minHeight: bounds.height });
  }, [table]);
  useLayoutEffect(() => {
    if (typing && selection.current) placeEditor();
  }, [typing, selection, placeEditor]);

  // A grid that has only just been mounted cannot scroll until it has been measured.
  const [measured, setMeasured] = useState(false);
  useEffect(() => {
    if (reveal && measured) grid.current?.scrollTo(reveal.x, reveal.y);
  }, [reveal, measured]);

  /** The grid has no way of its own to select a range by touch, and takes a short swipe for a tap. */
  function select(next: GridSelection) {
    if (isTap() && isSwipe()) return;
    if (!next.current || !frame.current || !isTap()) return table.select(next);
    const [[x, y], [toX, toY]] = [rangeStart(frame.current, next.current.cell), next.current.cell];
    const range = {
      x: Math.min(x, toX),
      y: Math.min(y, toY),
      width: Math.abs(x - toX) + 1,
      height: Math.abs(y - toY) + 1,
    };
    table.select({ ...next, current: { ...next.current, range } });
  }

  function onKeyDown(event: GridKeyEventArgs) {
    const direction = historyKey(event.rawEvent ?? event);
    if (event.key.startsWith("Arrow") && !selection.current) {
      event.preventDefault();
      table.advance(0, 0);
    } else if (editable && direction) {
      event.preventDefault();
      editable.step(direction);
    } else if (editable && typesCharacter(event) && event.key !== " ") {
      // The editor has the focus before the key takes effect, so the browser types it there.
      event.cancel();
      flushSync(() => editable.startTyping(false));
    }
  }

  return (
    <div className="table-frame" ref={frame}>
      <div
        className="table-grid"
        data-idle={!table.active}
        onPointerDownCapture={() => {
          editable?.finishTyping();
          // The grid takes the keyboard by itself only when a click changes the selection.
          if (table.active) grid.current?.focus();
        }}
        // The grid would select a cell whenever it regains the focus, and the next message would carry that cell.
        onFocusCapture={(event) => !table.active && event.stopPropagation()}
      >
        <DataEditorCore
          ref={grid}
          width="100%"
          height="100%"
          theme={palette.grid}
          columns={columns}
          rows={Math.max(order.length + 1, 12)}
          rowHeight={28}
          headerHeight={28}
          rowMarkers={{ kind: "clickable-number", width: 24 + 7 * String(sheet.rows.length + 12).length }}
          getCellContent={getCellContent}
          drawCell={drawCell}
          renderers={renderers}
          imageWindowLoader={images}
          gridSelection={selection}
          onGridSelectionChange={select}
          rangeSelect="multi-rect"
          keybindings={keybindings}
          editOnType={false}
          cellActivationBehavior="double-click"
          onCellActivated={() => editable?.startTyping(true)}
          onKeyDown={onKeyDown}
          onDelete={() => {
            editable?.fill("");
            return false;
          }}
          onColumnResize={({ id = "" }, width) => setWidths({ ...widths, [id]: width })}
          onVisibleRegionChanged={({ height }) => {
            setMeasured(height > 1);
            placeEditor();
          }}
          maxColumnWidth={2000}
          smoothScrollX
          smoothScrollY
        />
      </div>
      {editable && typing && selection.current && (
        <CellEditor
          table={editable}
          label={t.table.edit(cellName(fileRow(state, selection.current.cell[1]), selection.current.cell[0]))}
          text={typing.text}
          box={box}
          onLeave={() => frame.current?.querySelector("canvas")?.focus({ preventScroll: true })}
        />
      )}
    </div>
  );
}

function naturalWidths(sheet: Sheet): number[] {
  const first = Math.max(0, headerRow(sheet));
  const lines = span(first, first + sampleRows).map((row) => rowValues(sheet, row));
  const names = headers(sheet);
  return sheet.columns.map((_, column) => {
    const longest = Math.max((names[column]?.length ?? 0) + 3, ...lines.map((values) => values[column]?.length ?? 0));
    return Math.min(280, Math.max(80, 20 + 8 * longest));
  });
}
