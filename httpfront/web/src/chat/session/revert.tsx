/** Going to another place in the conversation, with or without the project's files. */
import { api } from "../../api/routes";
import type { Message, Moved, Review } from "../../api/wire";
import { openDialog } from "../../ui/Dialog";
import { revertConversation, unrevertConversation } from "./actions";
import type { MoveKind } from "./MoveDialog";

/** Goes back to before a prompt. */
export async function revert(to: Message): Promise<void> {
  const review = await api.previewMove(to.info.sessionID, { messageID: to.info.id });
  await offerFiles("revert", review, (withFiles) => revertConversation(to, withFiles));
}

/** `onSwitched` is not called if the user cancels. */
export async function switchBranch(sessionID: string, node: string, onSwitched?: () => Promise<void>): Promise<void> {
  const review = await api.previewMove(sessionID, { id: node });
  await offerFiles("branch", review, async (withFiles) => {
    const moved = await api.moveTo(sessionID, node, withFiles);
    await onSwitched?.();
    return moved;
  });
}

export async function unrevert(sessionID: string): Promise<void> {
  await showLeftBehind(await unrevertConversation(sessionID));
}

/** If files differ at the destination, or may, it asks whether to take them along. */
async function offerFiles(kind: MoveKind, review: Review, move: (withFiles: boolean) => Promise<Moved>): Promise<void> {
  if (review.files.length === 0 && !review.folders && !review.failure) return void (await move(false));
  const { MoveDialog } = await import("./MoveDialog");
  openDialog(<MoveDialog kind={kind} review={review} move={move} onMoved={showLeftBehind} />);
}

async function showLeftBehind({ files }: Moved): Promise<void> {
  if (!files?.skipped.length) return;
  const { SkippedDialog } = await import("./MoveDialog");
  openDialog(<SkippedDialog skipped={files.skipped} />);
}
