import { isLeader } from "../api/shared/tabs";
import { refreshDraft, restoreToDraft } from "./drafts";

/** For each session, the text that an extension set last. */
const lastTexts = new Map<string, string>();

/**
 * Puts an extension's text at the start of a session's draft, in place of the text that it set before. What the user
 * typed stays. Every tab gets the event, but only the leader changes the draft, which the others then fetch.
 */
export async function receiveEditorText(session: string, text: string): Promise<void> {
  const previous = lastTexts.get(session);
  lastTexts.set(session, text);
  if (!isLeader()) return;
  await refreshDraft(session);
  // Another browser may have put the text in already.
  const replaced = [previous, text].flatMap((start) => (start ? { text: start, images: [] } : []));
  restoreToDraft(session, { text, images: [] }, replaced);
  // The leader may be a hidden tab, whose timers are too slow to save it.
  await refreshDraft(session);
}
