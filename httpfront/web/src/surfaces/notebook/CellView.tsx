import { type MouseEvent, memo, useLayoutEffect, useRef } from "react";
import { type Cell, isStale, storedOutputs } from "./cell";
import { runCommand } from "./commands";
import type { Notebook } from "./notebook";
import { OutputList } from "./OutputList";
import { attachmentsOf } from "./outputs";
import { Prose } from "./Prose";
import { SourceEditor } from "./SourceEditor";
import { t } from "./words";

interface Props {
  notebook: Notebook;
  cell: Cell;
  number: number;
  language: string;
  active: boolean;
  selected: boolean;
  editing: boolean;
  flashing: boolean;
  /** A new object each time that the cell is to take the keyboard. */
  focusRequest?: object;
}

/** Requests that have been met, so that a cell that scrolls back into view does not take the keyboard again. */
const met = new WeakSet<object>();

export const CellView = memo(function CellView(props: Props) {
  const { notebook, cell, number, language, active, selected, editing, flashing, focusRequest } = props;
  const section = useRef<HTMLElement>(null);
  const count = cell.type === "code" && cell.stored.json.execution_count;

  useLayoutEffect(() => {
    if (!focusRequest || met.has(focusRequest)) return;
    met.add(focusRequest);
    const editor = editing ? section.current?.querySelector<HTMLElement>(".cm-content") : null;
    (editor ?? section.current)?.focus({ preventScroll: true });
  }, [focusRequest, editing]);

  function onMouseDown(event: MouseEvent) {
    if (event.button !== 0 || (editing && (event.target as Element).closest(".cm-editor"))) return;
    const toggle = event.ctrlKey || event.metaKey;
    notebook.select(cell.key, event.shiftKey ? "extend" : toggle ? "toggle" : "only");
    if (!event.shiftKey && !toggle) return;
    // Neither the browser nor the editor is to select text as well.
    event.preventDefault();
    event.stopPropagation();
    section.current?.focus({ preventScroll: true });
  }

  return (
    <section
      ref={section}
      className="notebook-cell"
      aria-label={t.cell(number)}
      aria-current={selected}
      data-active={active}
      data-flash={flashing}
      tabIndex={active ? 0 : -1}
      onMouseDownCapture={onMouseDown}
      onKeyDown={(event) => event.target === event.currentTarget && runCommand(notebook, cell.key, event)}
    >
      <div className="notebook-gutter" aria-hidden>
        <span>#{number}</span>
        {typeof count === "number" && <span>[{count}]</span>}
      </div>
      <div className="notebook-body">
        {cell.type === "markdown" && !editing ? (
          // biome-ignore lint/a11y/noStaticElementInteractions: Enter on the cell does the same
          <div
            className="notebook-prose"
            data-passage="rendered text"
            data-key={cell.key}
            onDoubleClick={() => notebook.edit(cell.key)}
          >
            {cell.source.trim() ? (
              <Prose text={cell.source} attachments={attachmentsOf(cell)} document={notebook.document} />
            ) : (
              <p className="notebook-note">{t.emptyMarkdown}</p>
            )}
          </div>
        ) : (
          <SourceEditor
            notebook={notebook}
            cell={cell}
            language={cell.type === "code" ? language : cell.type}
            editing={editing}
          />
        )}
        {isStale(cell) && <p className="notebook-stale">{t.stale}</p>}
        {storedOutputs(cell).length > 0 && (
          <div className="notebook-outputs" data-passage="output" data-key={cell.key} data-stale={isStale(cell)}>
            <OutputList cell={cell} />
          </div>
        )}
      </div>
    </section>
  );
});
