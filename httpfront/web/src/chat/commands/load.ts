import { editDraft, restoreToDraft } from "../../state/drafts";
import type { TypedCommand } from "./parse";

export const loadCommands = () => import("./run");

/** Takes the command's `text` out of the composer, and puts it back if the command fails or is refused. */
export async function runCommand(session: string, text: string, command: TypedCommand): Promise<void> {
  editDraft(session, { text: "" });
  try {
    await (await loadCommands()).run(session, command);
  } catch (error) {
    restoreToDraft(session, { text, images: [] });
    throw error;
  }
}
