import { type KeyboardEvent, useEffect, useId, useLayoutEffect, useRef, useState } from "react";
import { flushSync } from "react-dom";
import type { Delivery } from "../../api/wire";
import { isTouchScreen } from "../../ui/device";
import { t } from "../../ui/i18n";
import { arrowTarget } from "../../ui/keys";
import { Options, optionID } from "../../ui/Options";
import { useAwaitsSecondTap } from "../../ui/tap-range";
import { complete, enterCompletes, triggerAt } from "./completion";
import { editorID, offerFocusToComposer } from "./focus";
import { useRecall } from "./useRecall";
import { useSuggestions } from "./useSuggestions";

interface Props {
  /** The editor is offered the focus whenever this changes. */
  draftKey: string;
  text: string;
  placeholder: string;
  onChange(text: string): void;
  onSubmit(delivery: Delivery): void;
  onEscape(): void;
  onPaste(clipboard: DataTransfer): void;
}

/** The composer's text, with completion of `/` commands and `@` files. */
export function Editor({ draftKey, text, placeholder, onChange, onSubmit, onEscape, onPaste }: Props) {
  const field = useRef<HTMLTextAreaElement>(null);
  const listID = useId();
  // Set only by typing, so that a restored draft opens no list.
  const [typed, setTyped] = useState<{ text: string; caret: number; movedTo?: number }>();
  const trigger = typed?.text === text ? triggerAt(text, typed.caret) : undefined;
  const options = useSuggestions(trigger).map((option) => ({ ...option, pick: () => accept(option.label) }));
  const [first] = options;
  // The active option is the one that Enter takes. With none, Enter sends.
  const preselected = trigger && first && enterCompletes(trigger, first.label) ? 0 : -1;
  const active = Math.min(typed?.movedTo ?? preselected, options.length - 1);
  const chosen = options[active];
  const recall = useRecall(onChange);
  const awaitsSecondTap = useAwaitsSecondTap();

  useEffect(() => {
    // An on-screen keyboard should not cover the page unasked.
    if (draftKey && !isTouchScreen) offerFocusToComposer();
  }, [draftKey]);

  useLayoutEffect(() => {
    if (!field.current || CSS.supports("field-sizing", "content")) return;
    field.current.style.height = "auto";
    field.current.style.height = `${field.current.scrollHeight}px`;
  }, [text]);

  function accept(choice: string) {
    if (!trigger) return;
    const completed = complete(text, trigger, choice);
    flushSync(() => onChange(completed.text));
    field.current?.setSelectionRange(completed.caret, completed.caret);
  }

  function onKeyDown(event: KeyboardEvent<HTMLTextAreaElement>) {
    const enter = event.key === "Enter" && !event.shiftKey;
    const target = arrowTarget(event, event.key === "ArrowUp" ? Math.max(active, 0) : active, options.length);
    if (typed && target !== undefined) setTyped({ ...typed, movedTo: target });
    else if (first && event.key === "Tab" && !event.shiftKey) (chosen ?? first).pick();
    else if (chosen && enter && chosen.label !== trigger?.query) chosen.pick();
    else if (first && event.key === "Escape") setTyped(undefined);
    // An Escape that repeats was pressed to close a list, menu or dialog.
    else if (event.key === "Escape" && !event.repeat) onEscape();
    // An on-screen keyboard has no Shift+Enter, so there Enter makes a new line.
    else if (enter && !isTouchScreen) onSubmit(event.altKey ? "followUp" : "steer");
    else if (!recall(event)) return;
    event.preventDefault();
  }

  return (
    <>
      {first && <Options id={listID} label={t.composer.suggestions} options={options} active={active} />}
      <textarea
        ref={field}
        id={editorID}
        rows={1}
        aria-label={t.composer.message}
        aria-autocomplete="list"
        aria-controls={first && listID}
        aria-activedescendant={chosen && optionID(listID, active)}
        placeholder={awaitsSecondTap ? t.composer.secondTap : placeholder}
        value={text}
        onChange={({ target }) => {
          setTyped({ text: target.value, caret: target.selectionEnd });
          onChange(target.value);
        }}
        onKeyDown={onKeyDown}
        onClick={() => setTyped(undefined)}
        onBlur={() => setTyped(undefined)}
        onPaste={({ clipboardData }) => onPaste(clipboardData)}
      />
    </>
  );
}
