import { type KeyboardEvent, useEffect, useId, useLayoutEffect, useRef, useState } from "react";
import { flushSync } from "react-dom";
import type { Delivery } from "../api/chat";
import { words } from "../i18n";
import { arrowTarget, belongsToIME } from "../ui/keys";
import { Options, optionID } from "../ui/Options";
import { complete, triggerAt } from "./completion";
import { useSuggestions } from "./useSuggestions";

const t = words({
  en: { message: "Message", suggestions: "Suggestions" },
  zh: { message: "消息", suggestions: "建议" },
  pt: { message: "Mensagem", suggestions: "Sugestões" },
});

export const editorID = "composer";

/** An on-screen keyboard has no Shift+Enter, and should not cover the page unasked. */
const touch = matchMedia("(pointer: coarse)");

interface Props {
  /** The editor takes the focus whenever this changes. */
  desk: string;
  text: string;
  placeholder: string;
  onChange(text: string): void;
  onSubmit(delivery: Delivery): void;
  onEscape(): void;
  onFiles(files: File[]): void;
}

/** The composer's text, with completion of `/` commands and `@` files. */
export function Editor({ desk, text, placeholder, onChange, onSubmit, onEscape, onFiles }: Props) {
  const field = useRef<HTMLTextAreaElement>(null);
  const listID = useId();
  // Set only by typing, so that a restored draft opens no list.
  const [typed, setTyped] = useState<{ text: string; caret: number; active: number }>();
  const trigger = typed?.text === text ? triggerAt(text, typed.caret) : undefined;
  const options = useSuggestions(trigger).map((option) => ({ ...option, pick: () => accept(option.label) }));
  const active = Math.min(typed?.active ?? 0, options.length - 1);
  const chosen = options[active];

  useEffect(() => {
    if (desk && !touch.matches) field.current?.focus();
  }, [desk]);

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

  function onKeyDown(event: KeyboardEvent) {
    if (belongsToIME(event)) return;
    const enter = event.key === "Enter" && !event.shiftKey;
    const target = arrowTarget(event, active, options.length);
    const isComplete = trigger?.sign === "/" && chosen?.label === trigger.query;
    if (typed && target !== undefined) setTyped({ ...typed, active: target });
    else if (chosen && ((event.key === "Tab" && !event.shiftKey) || (enter && !isComplete))) chosen.pick();
    else if (chosen && event.key === "Escape") setTyped(undefined);
    else if (event.key === "Escape") onEscape();
    else if (enter && !touch.matches) onSubmit(event.altKey ? "followUp" : "steer");
    else return;
    event.preventDefault();
  }

  return (
    <>
      {chosen && <Options id={listID} label={t.suggestions} options={options} active={active} />}
      <textarea
        ref={field}
        id={editorID}
        rows={1}
        aria-label={t.message}
        aria-autocomplete="list"
        aria-controls={chosen && listID}
        aria-activedescendant={chosen && optionID(listID, active)}
        placeholder={placeholder}
        value={text}
        onChange={({ target }) => {
          setTyped({ text: target.value, caret: target.selectionEnd, active: 0 });
          onChange(target.value);
        }}
        onKeyDown={onKeyDown}
        onClick={() => setTyped(undefined)}
        onBlur={() => setTyped(undefined)}
        onPaste={({ clipboardData }) => {
          // Office programs put a picture of the copied text beside it.
          if (!clipboardData.types.includes("text/rtf")) onFiles([...clipboardData.files]);
        }}
      />
    </>
  );
}
