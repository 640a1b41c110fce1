import { useStore } from "zustand";
import type { Note, Session } from "../api/wire";
import { hasBackup } from "./draft-backup";
import { blank, type Draft, join, withoutStart } from "./draft-merge";
import { type ComposerState, type Deliver, type Outgoing, SyncedDraft } from "./draft-sync";

export { type Attachment, blank, type Draft, isBlank } from "./draft-merge";
export { noSession } from "./draft-sync";

const opened = new Map<string, SyncedDraft>();

function open(session: string): SyncedDraft {
  const draft = opened.get(session) ?? new SyncedDraft(session);
  opened.set(session, draft);
  return draft;
}

export function useComposerState(session: string): ComposerState {
  return useStore(open(session).store);
}

export function useNotes(session: string): Note[] | undefined {
  return useStore(open(session).store, ({ draft }) => draft.notes);
}

export function useLastSent(session: string): Outgoing | undefined {
  return useStore(open(session).store, ({ sending }) => sending.at(-1));
}

/** What the session's composer holds now. The first call starts to fetch the host's draft, which follows shortly. */
export function loadComposerState(session: string): ComposerState {
  return open(session).state;
}

/** Catches up with the host's draft, unless it is known to be at `revision`, and saves what the host lacks. */
export function refreshDraft(session: string, revision?: number): Promise<void> {
  return open(session).refresh(revision);
}

/** An empty session has no row to open it by. So what a closed tab has typed there is saved without the user's help. */
export function recoverDraftsOfEmpty(sessions: Session[]): void {
  for (const { id, empty } of sessions) if (empty && hasBackup(id)) open(id);
}

/** Tries again to save every draft whose last save failed. */
export function retryFailedSaves(): void {
  for (const draft of opened.values()) if (draft.state.saveError) void draft.refresh();
}

export function editDraft(session: string, edit: Partial<Draft>): void {
  open(session).edit((draft) => ({ ...draft, ...edit }));
}

export function editNotes(session: string, edit: (notes: Note[]) => Note[]): void {
  open(session).edit((draft) => ({ ...draft, notes: edit(draft.notes ?? []) }));
}

/**
 * Puts text and attachments at the start of the draft, in front of what the user has typed. They take the place of the first
 * of `replaced` that the draft still starts with.
 */
export function restoreToDraft(session: string, returned: Draft, replaced: Draft[] = []): void {
  open(session).edit((draft) =>
    join([returned, replaced.map((start) => withoutStart(draft, start)).find(Boolean) ?? draft]),
  );
}

/** Empties the composer, and returns what it held. */
export function takeDraft(session: string): Draft {
  const { draft } = loadComposerState(session);
  editDraft(session, blank);
  return draft;
}

/** Empties the composer while `deliver` runs, and fills it again if that fails. A session's prompts keep their order. */
export function sendDraft(session: string, deliver: Deliver): Promise<void> {
  return open(session).send(deliver);
}

/** Returns to the draft the prompts that still wait in this tab, and that a Stop on the host therefore cannot find. */
export function cancelWaitingSends(session: string): void {
  open(session).cancelWaiting();
}
