import { LocateFixed, RotateCw, X } from "lucide-react";
import { useEffect, useRef, useState } from "react";
import { useStore } from "zustand";
import { t } from "../../ui/i18n";
import { UndoLastEdit } from "../documents/UndoButtons";
import { SourceIcon } from "../panel/SourceIcon";
import { dismissSelection, requestFocus } from "./focus";
import { labelOf, placeOf } from "./label";
import { renew, type ShownSelection, shownSelections } from "./selections";
import { ViewedFile } from "./ViewedFile";
import "./chip.css";

const listedRows = 100;

/** The one chip for all surfaces, and the Undo button for the agent's last edit. It goes above the composer's text. */
export function SelectionChip() {
  const shown = useStore(shownSelections);
  const allSent = shown.every(({ status }) => status.sent);
  return (
    <div className="surface-dock">
      {shown.length > 0 && (
        <fieldset
          className="selection-chip"
          data-testid="selection-chip"
          data-sent={allSent}
          aria-label={allSent ? t.selection.sent : t.selection.toSend}
        >
          {shown.map((entry) => (
            <Segment key={`${entry.source.id} ${entry.selection.resource.path}`} entry={entry} />
          ))}
        </fieldset>
      )}
      <ViewedFile />
      <UndoLastEdit />
    </div>
  );
}

function Segment({ entry }: { entry: ShownSelection }) {
  const { source, selection, status } = entry;
  const { path, display, place } = selection.resource;
  const { elements } = selection;
  const [listed, setListed] = useState(false);
  const segment = useRef<HTMLSpanElement>(null);
  const focus = (elementIds: string[]) => requestFocus({ source: source.id, document: path, place, elementIds });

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
    <span ref={segment} className="selection-segment" data-sent={status.sent}>
      <button
        type="button"
        title={placeOf(selection.resource)}
        aria-expanded={listed}
        onClick={() => setListed(!listed)}
      >
        <SourceIcon source={source} />
        <span>{labelOf(selection)}</span>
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
          {elements.length > listedRows && <li className="more">{t.common.andMore(elements.length - listedRows)}</li>}
        </ul>
      )}
      {status.sent && (
        <button
          type="button"
          title={t.selection.sendAgain(display)}
          aria-label={t.selection.sendAgain(display)}
          onClick={() => renew(path)}
        >
          <RotateCw size={14} />
        </button>
      )}
      <button
        type="button"
        title={t.selection.locate(display)}
        aria-label={t.selection.locate(display)}
        onClick={() => (source.reveal ? source.reveal(path) : focus(elements.map(({ id }) => id)))}
      >
        <LocateFixed size={14} />
      </button>
      <button
        type="button"
        title={t.selection.dismiss(display)}
        aria-label={t.selection.dismiss(display)}
        onClick={() => dismissSelection(entry)}
      >
        <X size={14} />
      </button>
    </span>
  );
}
