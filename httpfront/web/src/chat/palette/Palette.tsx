import { Search } from "lucide-react";
import { type KeyboardEvent, useId, useLayoutEffect, useRef, useState } from "react";
import { useBackCloses } from "../../state/back";
import { usePhone } from "../../ui/device";
import { t } from "../../ui/i18n";
import { optionID } from "../../ui/Options";
import { Pending } from "../../ui/Pending";
import { openPalette, type PaletteRequest, scopes, usePalette } from "../../ui/palette";
import { shortcutOf } from "../../ui/shortcuts";
import { useLoad } from "../../ui/useLoad";
import { type Toggle, wrapped } from "./entry";
import "./palette.css";

/**
 * Finds a session, a file or a command. Only the text field is part of the first load, so that it has every key from the
 * shortcut on. The results' code follows.
 */
export function Palette({ sidebar }: { sidebar: Toggle }) {
  const request = usePalette();
  useBackCloses(usePhone() && request !== null, () => usePalette.setState(null, true));
  return request && <OpenPalette key={request.newName} {...request} sidebar={sidebar} />;
}

function OpenPalette({ scope, newName, sidebar }: PaletteRequest & { sidebar: Toggle }) {
  const dialog = useRef<HTMLDialogElement>(null);
  const input = useRef<HTMLInputElement>(null);
  const id = useId();
  const [query, setQuery] = useState(newName ?? "");
  // The arrow keys count before it is known how many results there are.
  const [steps, setSteps] = useState(0);
  const [count, setCount] = useState(0);
  /** Set from Enter until the results for the query have come. */
  const [entered, setEntered] = useState(false);
  /** A click's own target would not tell: a drag out of the dialog ends in a click on the backdrop too. */
  const pressedBackdrop = useRef(false);
  const { value: code, error } = useLoad("results", () => import("./Results"));

  useLayoutEffect(() => {
    dialog.current?.showModal();
    if (newName) input.current?.setSelectionRange(0, newName.lastIndexOf("."));
  }, [newName]);

  useLayoutEffect(() => setSteps(0), [scope]);

  // The dialog's own close event arrives late, and would close the next dialog too.
  function close() {
    dialog.current?.close();
    usePalette.setState(null, true);
  }

  function onKeyDown(event: KeyboardEvent) {
    event.stopPropagation();
    const keys = shortcutOf(event);
    if (keys === "ArrowDown" || keys === "ArrowUp") setSteps(steps + (keys === "ArrowDown" ? 1 : -1));
    else if (event.key === "Enter") setEntered(true);
    else if (keys === "Ctrl+K" && scope === "all") close();
    else if (keys === "Ctrl+K") openPalette("all");
    else if (event.key === "Tab" && !newName)
      openPalette(scopes.at((scopes.indexOf(scope) + (event.shiftKey ? -1 : 1)) % scopes.length) ?? "all");
    else return;
    // Closing returns the focus to the previous element, which must not receive this key.
    event.preventDefault();
  }

  const title = newName ? t.files.newFile : t.palette.titles[scope];
  return (
    <dialog
      ref={dialog}
      className="floating palette"
      aria-label={title}
      onCancel={close}
      onKeyDown={onKeyDown}
      onMouseDown={(event) => {
        pressedBackdrop.current = event.target === dialog.current;
        if (event.target !== input.current) event.preventDefault(); // the field keeps the keyboard
      }}
      onClick={() => pressedBackdrop.current && close()}
    >
      <div className="palette-field">
        <Search size={16} />
        <input
          ref={input}
          role="combobox"
          aria-label={title}
          aria-expanded={count > 0}
          aria-controls={id}
          aria-activedescendant={count > 0 ? optionID(id, wrapped(steps, count)) : undefined}
          placeholder={t.palette.placeholders[scope]}
          spellCheck={false}
          autoCapitalize="off"
          autoComplete="off"
          enterKeyHint="go"
          maxLength={256}
          value={query}
          onChange={(event) => {
            setQuery(event.target.value);
            setSteps(0);
            setEntered(false);
          }}
        />
      </div>
      {code ? (
        <code.Results
          {...{ id, scope, newName, steps, entered, sidebar, close }}
          query={query.trim()}
          onCount={setCount}
          onNothingToEnter={() => setEntered(false)}
        />
      ) : (
        <Pending error={error} />
      )}
    </dialog>
  );
}
