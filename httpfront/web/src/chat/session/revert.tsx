/** Going back to before a prompt, in the conversation and in the project's files. */
import { api } from "../../api/routes";
import type { Message, UndoRequest } from "../../api/wire";
import { notify } from "../../state/notices";
import { sharedStore } from "../../state/shared-store";
import { useShown } from "../../state/shown";
import { openDialog } from "../../ui/Dialog";
import { revertConversation, unrevertConversation } from "./actions";

/** By session: the undos of files that went with its revert, oldest first. They are reversed if the revert is. */
const useFileUndos = sharedStore<Record<string, string[] | undefined>>("easel.revert-undos", 1, {});

const maxReported = 3;

/** If files have changed since the prompt, it asks whether to restore them too. */
export async function revert(to: Message): Promise<void> {
  const { sessionID, id } = to.info;
  const isReverted = useShown.getState()?.info.value?.revert !== undefined;
  const earlier = (isReverted && useFileUndos.getState()[sessionID]) || [];

  async function goBack(withFiles: boolean): Promise<void> {
    await revertConversation(to);
    const undoID = withFiles && (await undoFiles(sessionID, { messageID: id, onward: true }));
    const undos = undoID ? [...earlier, undoID] : earlier;
    useFileUndos.setState({ [sessionID]: undos.length > 0 ? undos : undefined });
  }

  const review = await api.changesFrom(sessionID, id);
  if (review.files.every(({ undone }) => undone)) return goBack(false);
  const { RevertDialog } = await import("./RevertDialog");
  openDialog(<RevertDialog review={review} revert={goBack} />);
}

export async function unrevert(sessionID: string): Promise<void> {
  await unrevertConversation(sessionID);
  const undos = useFileUndos.getState()[sessionID] ?? [];
  useFileUndos.setState({ [sessionID]: undefined });
  for (const undoID of undos.toReversed()) await undoFiles(sessionID, { undoID });
}

async function undoFiles(sessionID: string, what: UndoRequest): Promise<string> {
  const { skipped, undoID } = await api.undo(sessionID, what);
  for (const { file, reason } of skipped.slice(0, maxReported)) notify("warning", `${file}: ${reason}`);
  return undoID;
}
