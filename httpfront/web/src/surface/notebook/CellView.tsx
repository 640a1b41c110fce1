import { type MouseEvent, memo, useLayoutEffect, useRef } from "react";
import { t } from "../../ui/i18n";
import type { NoteMark } from "../contract";
import { type Cell, countOf, isKnown, isStale, rawOutputs } from "./cell";
import { runCommand } from "./commands";
import type { Kernel } from "./kernel";
import type { Notebook } from "./notebook";
import { OutputList } from "./OutputList";
import { attachmentsOf } from "./outputs";
import { Prose } from "./Prose";
import type { Progress } from "./runs";
import { SourceEditor } from "./SourceEditor";

interface Props {
  notebook: Notebook;
  kernel: Kernel;
  cell: Cell;
  progress?: Progress;
  number: number;
  language: string;
  active: boolean;
  selected: boolean;
  editing: boolean;
  flashing: boolean;
  notes?: readonly NoteMark[];
  /** A new object each time that the cell is to take the keyboard. */
  focusRequest?: object;
}

/** Focus requests already handled, so that a cell that scrolls back into view does not take the keyboard again. */
const handledRequests = new WeakSet<object>();

export const CellView = memo(function CellView(props: Props) {
  const { notebook, kernel, cell, progress, number, active, selected, editing, flashing, notes, focusRequest } = props;
  const section = useRef<HTMLElement>(null);
  const count = progress ? "*" : countOf(cell);

  useLayoutEffect(() => {
    if (!focusRequest || handledRequests.has(focusRequest)) return;
    handledRequests.add(focusRequest);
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
      aria-label={t.notebook.cell(number)}
      aria-current={selected}
      data-active={active}
      aria-busy={progress !== undefined}
      data-progress={progress}
      data-flash={flashing}
      tabIndex={active ? 0 : -1}
      onMouseDownCapture={onMouseDown}
      onKeyDown={(event) => event.target === event.currentTarget && runCommand(notebook, kernel, cell.key, event)}
    >
      <div className={notes ? "notebook-gutter note-tint" : "notebook-gutter"} aria-hidden>
        <span>#{number}</span>
        {count !== null && <span className="notebook-count">[{count}]</span>}
        {notes?.map((note, at) => (
          <span key={at} className="note-badge" data-sent={note.sent} title={note.comment}>
            {note.number}
          </span>
        ))}
      </div>
      <div className="notebook-body">
        <Source {...props} />
        {isStale(cell) && <p className="notebook-stale">{t.notebook.stale}</p>}
        {rawOutputs(cell).length > 0 && (
          <div className="notebook-outputs" data-passage="output" data-key={cell.key} data-stale={isStale(cell)}>
            <OutputList cell={cell} />
          </div>
        )}
      </div>
    </section>
  );
});

function Source({ notebook, kernel, cell, language, editing }: Props) {
  if (!isKnown(cell)) return <p className="notebook-hint notebook-unknown">{t.notebook.unknownCell(cell.type)}</p>;
  if (cell.type !== "markdown" || editing) {
    return (
      <SourceEditor
        notebook={notebook}
        kernel={kernel}
        cell={cell}
        language={cell.type === "code" ? language : cell.type}
        editing={editing}
      />
    );
  }
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: Enter on the cell does the same
    <div
      className="notebook-prose"
      data-passage="rendered text"
      data-key={cell.key}
      onDoubleClick={() => notebook.edit(cell.key)}
    >
      {cell.source.trim() ? (
        <Prose text={cell.source} cellKey={cell.key} attachments={attachmentsOf(cell)} document={notebook.document} />
      ) : (
        <p className="notebook-hint">{t.notebook.emptyMarkdown}</p>
      )}
    </div>
  );
}
