import { Check, LocateFixed, Undo2, X } from "lucide-react";
import { useEffect, useRef, useState } from "react";
import { useStore } from "zustand";
import { requestFocus } from "../focus";
import { shownProject } from "../project";
import { SourceIcon } from "../SourceIcon";
import { dismiss, type ShownSelection, shownSelections } from "../selections";
import { agentEdits, forgetEdits, undoEdit } from "../undo";
import { text } from "../words";
import "./chip.css";

const listedRows = 100;

/** The one chip for all surfaces, and the Undo button for the agent's last edit. It goes above the composer's text. */
export function SelectionChip() {
  const shown = useStore(shownSelections);
  return (
    <div className="surface-dock">
      {shown.length > 0 && (
        <fieldset className="selection-chip" data-testid="selection-chip" aria-label={text.selection}>
          {shown.map((entry) => (
            <Segment key={`${entry.source.id} ${entry.selection.resource.path}`} entry={entry} />
          ))}
        </fieldset>
      )}
      <UndoButton />
    </div>
  );
}

function Segment({ entry }: { entry: ShownSelection }) {
  const { source, selection } = entry;
  const { path, display } = selection.resource;
  const { elements } = selection;
  const [listed, setListed] = useState(false);
  const segment = useRef<HTMLSpanElement>(null);
  const focus = (elementIds: string[]) => requestFocus({ source: source.id, document: path, elementIds });

  useEffect(() => {
    if (!listed) return;
    const mounted = new AbortController();
    const options = { capture: true, signal: mounted.signal };
    addEventListener(
      "pointerdown",
      ({ target }) => segment.current?.contains(target as Node) || setListed(false),
      options,
    );
    addEventListener(
      "keydown",
      (event) => {
        if (event.key !== "Escape") return;
        // Elsewhere in the page Escape stops the agent.
        event.stopPropagation();
        setListed(false);
        segment.current?.querySelector("button")?.focus();
      },
      options,
    );
    return () => mounted.abort();
  }, [listed]);

  return (
    <span ref={segment} className="selection-segment">
      <button type="button" title={path} aria-expanded={listed} onClick={() => setListed(!listed)}>
        <SourceIcon source={source} />
        <span>{`${display} · ${text.count(elements.length)}`}</span>
      </button>
      {listed && (
        <ul>
          {elements.slice(0, listedRows).map(({ id, type, text: label }) => (
            <li key={id}>
              <button type="button" onClick={() => (source.focusElement ? source.focusElement(id, path) : focus([id]))}>
                <small>{type}</small>
                <span>{String(label || id).slice(0, 200)}</span>
              </button>
            </li>
          ))}
          {elements.length > listedRows && <li className="more">{text.moreRows(elements.length - listedRows)}</li>}
        </ul>
      )}
      <button
        type="button"
        title={text.locate(display)}
        aria-label={text.locate(display)}
        onClick={() => (source.reveal ? source.reveal(path) : focus(elements.map(({ id }) => id)))}
      >
        <LocateFixed size={14} />
      </button>
      <button
        type="button"
        title={text.dismiss(display)}
        aria-label={text.dismiss(display)}
        onClick={() => dismiss(entry)}
      >
        <X size={14} />
      </button>
    </span>
  );
}

function UndoButton() {
  const sessionId = useStore(shownProject)?.sessionId;
  const edit = useStore(agentEdits).findLast((made) => made.sessionId === sessionId);
  if (!edit) return null;
  return (
    <span className="undo-edit">
      <span>{text.edited(edit.document.name)}</span>
      <button type="button" className="button" onClick={() => undoEdit(edit)}>
        <Undo2 size={14} />
        {text.undo}
      </button>
      <button
        type="button"
        className="icon-button"
        title={text.keepEdit}
        aria-label={text.keepEdit}
        onClick={() => forgetEdits((made) => made.sessionId === sessionId)}
      >
        <Check size={14} />
      </button>
    </span>
  );
}
