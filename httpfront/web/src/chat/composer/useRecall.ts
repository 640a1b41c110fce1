import { type KeyboardEvent, useRef } from "react";
import type { Message } from "../../api/wire";
import { report } from "../../state/notices";
import { useShown } from "../../state/shown";
import { promptText } from "../session/actions";

const isTypedPrompt = ({ info, parts }: Message) => info.role === "user" && parts.some(({ type }) => type === "text");

/**
 * Steps through the session's earlier prompts with ↑ and ↓, starting from an empty composer and for as long as the
 * recalled text is not edited. The function that it returns tells whether it took the key.
 */
export function useRecall(onChange: (text: string) => void): (event: KeyboardEvent<HTMLTextAreaElement>) => boolean {
  const recalled = useRef<{ id: string; text: string }>(undefined);

  return ({ key, shiftKey, altKey, ctrlKey, metaKey, currentTarget: field }) => {
    if (shiftKey || altKey || ctrlKey || metaKey) return false;
    const { value, selectionStart, selectionEnd } = field;
    const older = key === "ArrowUp" && !value.slice(0, selectionStart).includes("\n");
    const newer = key === "ArrowDown" && value !== "" && !value.slice(selectionEnd).includes("\n");
    if (!(older || newer) || (value && value !== recalled.current?.text)) return false;

    const shown = useShown.getState();
    const prompts = shown?.transcript.messages.value?.list.filter(isTypedPrompt) ?? [];
    const at = value ? prompts.findIndex(({ info }) => info.id === recalled.current?.id) : prompts.length;
    if (at < 0) return false;
    if (older && at <= 1) shown?.transcript.loadOlder().catch(report);
    const prompt = prompts[older ? at - 1 : at + 1];
    if (prompt) {
      promptText(prompt).then((text) => {
        if (field.value !== value || shown !== useShown.getState()) return;
        recalled.current = { id: prompt.info.id, text };
        onChange(text);
      }, report);
    } else if (newer) onChange("");
    return true;
  };
}
