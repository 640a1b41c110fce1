import { type KeyboardEvent, useLayoutEffect, useRef } from "react";
import type { EditableTable } from "./editable-table";

interface Props {
  table: EditableTable;
  label: string;
  text: string;
  box: { left: number; top: number; minWidth: number; minHeight: number };
  /** The keyboard is handed back to the grid. */
  onLeave(): void;
}

const arrows: Record<string, [right: number, down: number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

/** Stands in for the grid's own editor, which opens and closes late and so loses the keys of a quick typist. */
export function CellEditor({ table, label, text, box, onLeave }: Props) {
  const area = useRef<HTMLTextAreaElement>(null);
  useLayoutEffect(() => {
    area.current?.focus({ preventScroll: true });
    area.current?.setSelectionRange(area.current.value.length, area.current.value.length);
  }, []);

  function onKeyDown(event: KeyboardEvent<HTMLTextAreaElement>) {
    const { key, shiftKey, altKey, currentTarget } = event;
    // As in a spreadsheet, arrows leave a cell that is being replaced, and move the caret in one that was opened.
    const modified = shiftKey || altKey || event.ctrlKey || event.metaKey;
    const arrow = table.get().typing?.replacing && !modified ? arrows[key] : undefined;
    if (!(arrow || ["Enter", "Tab", "Escape"].includes(key))) return;
    event.preventDefault();
    event.stopPropagation();
    if (key === "Enter" && (shiftKey || altKey)) {
      currentTarget.setRangeText("\n", currentTarget.selectionStart, currentTarget.selectionEnd, "end");
      table.type(currentTarget.value);
      return;
    }
    if (key === "Escape") table.cancelTyping();
    else if (arrow) table.advance(...arrow);
    else if (key === "Enter") table.advance(0, 1);
    else table.advance(shiftKey ? -1 : 1, 0);
    onLeave();
  }

  return (
    <textarea
      ref={area}
      className="table-editor"
      aria-label={label}
      style={{ ...box, maxWidth: `calc(100% - ${box.left}px)` }}
      spellCheck={false}
      value={text.replace(/\r\n?/g, "\n")}
      onChange={({ target }) => table.type(target.value)}
      onKeyDown={onKeyDown}
      onBlur={({ relatedTarget, target }) => {
        // The grid claims the focus a frame after a click, by when typing may have begun.
        if (table.get().typing && relatedTarget?.closest(".table-grid")) target.focus({ preventScroll: true });
        else table.finishTyping();
      }}
    />
  );
}
