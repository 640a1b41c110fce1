/** Requests about a draft. Content that both the page and the host have crosses the wire only as an id. */
import { ApiError } from "../api/fetch";
import { api } from "../api/routes";
import type { Note } from "../api/wire";
import { withFileLines, withoutFileLines } from "./attached-files";
import { type Attachment, blank, type Draft, sameImage } from "./draft-merge";
import { editsOf, notesById, sameContent, sameNote, sameNotes } from "./draft-notes";

export interface HostDraft extends Draft {
  images: (Attachment & { id?: string })[];
  revision: number;
}

export const emptyOnHost: HostDraft = { ...blank, revision: 0 };

/**
 * Fetches the host's draft, and takes from `base` the content that was in it already. A session
 * that does not exist has an empty draft, so that what was typed for it can still be shown.
 */
export async function fetchDraft(session: string, base: HostDraft): Promise<HostDraft> {
  try {
    const draft = await api.draft(session, base.revision);
    const known = notesById(base.notes);
    const notes = draft.notes?.map((note) =>
      note.elements ? note : { ...(known.get(note.id) ?? note), ...editsOf(note) },
    );
    const images = draft.images.map((image) => ({
      ...image,
      url: image.url ?? base.images.find(({ id }) => id === image.id)?.url ?? "",
    }));
    // The host misjudges what this page has if its clock has been set back.
    const incomplete = images.some(({ url }) => !url) || notes?.some(({ elements }) => !elements);
    return incomplete && base.revision
      ? await fetchDraft(session, emptyOnHost)
      : { ...draft, ...withoutFileLines(draft.text), images, notes };
  } catch (error) {
    if (error instanceof ApiError && error.status === 404) return emptyOnHost;
    throw error;
  }
}

/** Replaces the host's draft, which must still be `base`, and returns what the host has then. */
export async function saveDraft(session: string, base: HostDraft, draft: Draft): Promise<HostDraft> {
  const stored = [...base.images];
  const images = draft.images.map((image) => {
    const at = stored.findIndex((other) => sameImage(other, image));
    const id = at < 0 ? undefined : stored.splice(at, 1)[0]?.id;
    const { mime, filename, url } = image;
    return id ? { id, filename } : { mime, filename, url };
  });
  const known = notesById(base.notes);
  const notes = sameNotes(draft.notes, base.notes)
    ? undefined
    : (draft.notes ?? []).map((note) => noteToSend(note, known.get(note.id)));
  const saved = await api.saveDraft(session, { text: withFileLines(draft), images, notes, revision: base.revision });
  return {
    text: draft.text,
    files: draft.files,
    images: draft.images.map((image, at) => ({ ...image, id: saved.images[at]?.id })),
    notes: notes ? draft.notes : base.notes,
    revision: saved.revision,
  };
}

function noteToSend(note: Note, onHost: Note | undefined) {
  if (!sameContent(note, onHost)) return note;
  return sameNote(note, onHost) ? { id: note.id } : editsOf(note);
}
