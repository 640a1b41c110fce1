import { isRefusal } from "../../api/fetch";
import { api } from "../../api/routes";
import type { Delivery } from "../../api/wire";
import { isBlank, loadComposerState, sendDraft } from "../../state/drafts";
import { choiceForPrompt } from "../../state/models";
import { useWays } from "../../state/tasks";
import { language, t } from "../../ui/i18n";
import { checkNotes, sendWithSelection } from "../../workbench";
import { runCommand } from "../commands/load";
import { parseCommand } from "../commands/parse";
import { allAttached } from "./attaching";
import { sessionOf } from "./draft-session";
import { sendOrAskModel } from "./models";
import { partsOf } from "./parts";
import { imagesTooLarge, tooLarge } from "./size";

/** Sends the draft, or runs it if it is a `!command` or one of Pi's built-in commands. */
export async function submit(draftKey: string, delivery: Delivery): Promise<void> {
  const session = await sessionOf(draftKey);
  // A message waits for its files, and does not go without one that has failed.
  if (!(await allAttached(session))) return;
  const { draft } = loadComposerState(session);
  if (isBlank(draft)) return;

  const command = parseCommand(draft.text);
  const ways = useWays.getState()[session];
  if (ways && command?.name.startsWith("!")) throw new Error(t.tasks.noCommandYet);
  if (command) return runCommand(session, draft.text, command);

  if (imagesTooLarge(draft)) throw new Error(tooLarge);
  if (ways) return (await import("../tasks/start")).sendToTasks(session, ways);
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
