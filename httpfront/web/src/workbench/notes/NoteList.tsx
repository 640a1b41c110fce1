import { MessageSquarePlus, X } from "lucide-react";
import { type KeyboardEvent, memo, useEffect, useLayoutEffect, useRef } from "react";
import { useStore } from "zustand";
import type { Note } from "../../api/wire";
import { useComposerState } from "../../state/drafts";
import { report } from "../../state/notices";
import { isTouchScreen } from "../../ui/device";
import { IconButton } from "../../ui/IconButton";
import { t } from "../../ui/i18n";
import { shortcutOf } from "../../ui/shortcuts";
import { shownProject } from "../files/project";
import { placeOf } from "../selection/label";
import { shownSelections } from "../selection/selections";
import { commenting, noteSelection } from "./adding";
import { ignoreExtraEnter } from "./extra-enter";
import { checkNotes, followAll, locateNote, watchDocuments } from "./following";
import { removeNote, updateNote } from "./store";
import "./notes.css";

watchDocuments();
shownProject.subscribe(followAll);
addEventListener("keydown", noteOnShortcut, { capture: true });

function noteOnShortcut(event: globalThis.KeyboardEvent): void {
  if (shortcutOf(event) !== "Ctrl+Alt+M") return;
  event.preventDefault();
  event.stopPropagation();
  if (!event.repeat) noteSelection();
}

export function NoteList({ session }: { session: string }) {
  const { notes = [] } = useComposerState(session).draft;
  const selected = useStore(shownSelections, (shown) => shown.length > 0);
  const order = notes.map(({ id }) => id).join();
  useEffect(followAll, [order]); // the marks show the notes' numbers
  const hasNotes = notes.length > 0;
  useEffect(() => {
    if (hasNotes) void checkNotes(session); // their files may have changed while the session was not on screen
  }, [session, hasNotes]);
  return (
    <>
      {notes.length > 0 && (
        <ol className="notes" aria-label={t.notes.title}>
          {notes.map((note, at) => (
            <NoteRow key={note.id} session={session} note={note} number={at + 1} />
          ))}
        </ol>
      )}
      {selected && (
        <button type="button" className="button add-note" title={t.notes.addHint} onClick={noteSelection}>
          <MessageSquarePlus size={14} />
          {t.notes.add}
        </button>
      )}
    </>
  );
}

const NoteRow = memo(function NoteRow({ session, note, number }: { session: string; note: Note; number: number }) {
  const field = useRef<HTMLTextAreaElement>(null);
  const cameFrom = useRef<Element | null>(null);

  useLayoutEffect(() => {
    const wanted = commenting.getState();
    if (wanted?.id !== note.id) return;
    commenting.setState(null);
    field.current?.focus();
    cameFrom.current = wanted.from;
  }, [note.id]);

  /** Gives the keyboard back to where the note was made, or else to the composer. An on-screen keyboard goes away. */
  function moveOn() {
    if (isTouchScreen) return field.current?.blur();
    const from = cameFrom.current;
    const composer = [...document.querySelectorAll("textarea")].at(-1);
    (from instanceof HTMLElement && from.isConnected && from !== document.body ? from : composer)?.focus();
  }

  function remove() {
    moveOn();
    removeNote(session, note.id);
  }

  function onKeyDown(event: KeyboardEvent) {
    const done = event.key === "Escape" || (event.key === "Enter" && !event.shiftKey);
    if (!done) return;
    event.preventDefault();
    // Elsewhere in the page Escape stops the agent.
    event.stopPropagation();
    ignoreExtraEnter();
    if (event.key === "Escape" && cameFrom.current && !note.comment) remove();
    else moveOn();
  }

  function onBlur() {
    cameFrom.current = null;
    followAll(); // a mark shows its comment
  }

  const { display, path, file } = note.resource;
  const place = placeOf({ path, file });
  return (
    <li data-testid="note">
      <button
        type="button"
        className="note-place"
        title={[place, note.summary].filter(Boolean).join(" · ")}
        aria-label={t.notes.locate(number, display)}
        disabled={note.snapshot}
        onClick={() => locateNote(session, note).catch(report)}
      >
        <b>{number}</b>
        <span>{display}</span>
      </button>
      {note.changed && <small title={t.notes.outdatedHint}>{t.notes.outdated}</small>}
      <textarea
        ref={field}
        rows={1}
        enterKeyHint="done"
        aria-label={t.notes.comment(number)}
        placeholder={note.follows ? t.notes.furtherComment : t.notes.placeholder}
        value={note.comment}
        onChange={({ target }) => updateNote(session, note.id, { comment: target.value })}
        onKeyDown={onKeyDown}
        onBlur={onBlur}
      />
      <IconButton icon={X} label={t.notes.remove(number)} onClick={remove} />
    </li>
  );
});
