import { isRefusal } from "../../api/fetch";
import { api } from "../../api/routes";
import type { Delivery, PromptPart } from "../../api/wire";
import {
  type Draft,
  isBlank,
  loadComposerState,
  noSession,
  restoreToDraft,
  sendDraft,
  takeDraft,
} from "../../state/drafts";
import { choiceForPrompt } from "../../state/models";
import { language } from "../../ui/i18n";
import { checkNotes, sendWithSelection } from "../../workbench";
import { runCommand } from "../commands/load";
import { parseCommand } from "../commands/parse";
import { currentDirectory, showNewSession } from "../session/actions";
import { sendOrAskModel } from "./models";
import { imagesTooLarge, tooLarge } from "./size";

let creating: Promise<string> | undefined;

/** The id of a draft's session. For `noSession` it creates a session, and moves the draft there. */
export async function sessionOf(draftKey: string): Promise<string> {
  if (draftKey !== noSession) return draftKey;
  creating ??= createSessionForDraft().finally(() => {
    creating = undefined;
  });
  return creating;
}

async function createSessionForDraft(): Promise<string> {
  const session = await api.create(currentDirectory());
  // The user may still be typing, so no keystroke may come between moving the draft and showing its session.
  restoreToDraft(session.id, takeDraft(noSession));
  await showNewSession(session.id);
  return session.id;
}

/** Sends the draft, or runs it if it is a `!command` or one of Pi's built-in commands. */
export async function submit(draftKey: string, delivery: Delivery): Promise<void> {
  const session = await sessionOf(draftKey);
  const { draft } = loadComposerState(session);
  if (isBlank(draft)) return;

  const command = parseCommand(draft.text);
  if (command) return runCommand(session, draft.text, command);

  if (imagesTooLarge(draft)) throw new Error(tooLarge);
  await sendOrAskModel(session, () => sendPrompt(session, delivery));
}

async function sendPrompt(session: string, delivery: Delivery): Promise<void> {
  const checking = checkNotes(session);
  if (checking) {
    await checking;
    if (isBlank(loadComposerState(session).draft)) return; // a second Enter has waited with the first
  }
  const choice = choiceForPrompt(session);
  // A prompt takes its selection at once, before it waits for its turn.
  await sendDraft(session, (staged) =>
    sendWithSelection(session, async (panel) => {
      const { messageID, revision, ...sent } = await staged;
      const body = { parts: partsOf(sent), messageID, draft: revision, delivery, language, ...panel, ...choice };
      // If only the answer was lost, the repeat joins the first request and gets its answer.
      await api.prompt(session, body).catch((error: unknown) => {
        if (isRefusal(error)) throw error;
        return api.prompt(session, body);
      });
    }),
  );
}

function partsOf({ text, images }: Draft): PromptPart[] {
  const files = images.map(({ mime, filename, url }) => ({ type: "file" as const, mime, filename, url }));
  return text ? [{ type: "text", text }, ...files] : files;
}
