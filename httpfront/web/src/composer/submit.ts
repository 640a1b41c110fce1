import type { Delivery } from "../api/chat";
import { api, type Prompt } from "../api/routes";
import { language } from "../i18n";
import { createSession } from "../session/actions";
import { type Draft, editDraft, handBack, isBlank, noSession, openDesk, sendDraft, takeDraft } from "../state/drafts";
import { sendWithSelection } from "../surface";
import { pageCommands } from "./commands";

let lastSend: Promise<unknown> = Promise.resolve();
let creating: Promise<string> | undefined;

/** The session behind a desk. The page that shows none gets one, and its draft moves there. */
export async function sessionOf(desk: string): Promise<string> {
  if (desk !== noSession) return desk;
  creating ??= createSession().finally(() => {
    creating = undefined;
  });
  const id = await creating;
  handBack(id, takeDraft(noSession));
  return id;
}

/** Sends the draft, or runs it if it is one of the page's own commands. */
export async function submit(desk: string, delivery: Delivery): Promise<void> {
  const session = await sessionOf(desk);
  const { draft } = openDesk(session);
  if (isBlank(draft)) return;

  const [, name, argument = ""] = /^\/(\S+)(.*)$/s.exec(draft.text) ?? [];
  const command = pageCommands.find((known) => known.name === name);
  if (command) {
    editDraft(session, { text: "" });
    await command.run(session, argument.trim()).catch((error: unknown) => {
      handBack(session, { text: draft.text, images: [] });
      throw error;
    });
    return;
  }

  // Each prompt takes its selection at once, but waits for the one before it, so that they arrive in order.
  const earlier = lastSend;
  const sending = sendDraft(session, (sent) =>
    sendWithSelection(async (clientId) => {
      await earlier;
      await api.prompt(session, { parts: partsOf(sent), messageID: sent.messageID, delivery, clientId, language });
    }),
  );
  lastSend = Promise.allSettled([sending]);
  await sending;
}

function partsOf({ text, images }: Draft): Prompt["parts"] {
  const files = images.map((image) => ({ type: "file" as const, ...image }));
  return text ? [{ type: "text", text }, ...files] : files;
}
