import { api } from "../../api/routes";
import { noSession, restoreToDraft, takeDraft } from "../../state/drafts";
import { currentDirectory, showNewSession } from "../session/actions";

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
