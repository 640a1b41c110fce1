import { api } from "../../api/routes";
import type { ModelChoice, Session } from "../../api/wire";
import { navigate } from "../../state/address";
import { isBlank, loadComposerState, restoreToDraft, sendDraft, takeDraft } from "../../state/drafts";
import { choiceForPrompt, shownStateOf } from "../../state/models";
import { report } from "../../state/notices";
import { useShown } from "../../state/shown";
import { useWays } from "../../state/tasks";
import { language } from "../../ui/i18n";
import { checkNotes, sendWithSelection } from "../../workbench";
import { partsOf } from "../composer/parts";
import { showWays } from "./dialogs";
import { taskApi } from "./routes";
import { askSetupCommand } from "./SetupDialog";

/** Sends a session's draft to a new task for each way. The first time, the user confirms the set-up command. */
export async function sendToTasks(sessionID: string, ways: ModelChoice[]): Promise<void> {
  const source = await api.session(sessionID);
  const { command, confirmed, trusted } = await taskApi.setupCommand(source.project);
  if (confirmed || !command || !trusted) return start(source, ways);
  askSetupCommand(source.project, async () => void start(source, ways).catch(report));
}

async function start(source: Session, ways: ModelChoice[]): Promise<void> {
  await checkNotes(source.id);
  if (isBlank(loadComposerState(source.id).draft)) return; // a second Enter has waited with the first
  const [state, next] = [shownStateOf(source.id), choiceForPrompt(source.id)];
  const own = next.model ? { model: next.model } : { model: state?.model, thinking: next.variant ?? state?.thinking };
  let made: Session[] = [];
  await sendDraft(source.id, (staged) =>
    sendWithSelection(source.id, async ({ selections }) => {
      const { revision, ...sent } = await staged;
      const body = { parts: partsOf(sent), draft: revision, language, selections };
      made = await taskApi.start(source.id, { ...body, ways: ways.map((way) => (way.model ? way : own)) });
    }),
  );
  useWays.setState({ [source.id]: undefined });
  const [first] = made;
  const shown = useShown.getState();
  if (!first || shown?.id !== source.id) return;

  // What has been typed since follows the user. A session that served only to start the task is empty now, so it has no row.
  const isUnused = shown.transcript.messages.value?.list.length === 0 && source.holder?.kind !== "terminal";
  restoreToDraft(first.id, { ...takeDraft(source.id), notes: undefined });
  navigate({ session: first.id }, isUnused ? "replaceState" : "pushState");
  if (made.length > 1) showWays(first.id);
}
