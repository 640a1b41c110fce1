/** The notes that have been sent, with all that the host knows of them. */

import { get, request, send } from "../../api/http";
import type { ChangesScope, FileVersions, Receipts, Review, SentNote } from "../../api/wire";
import { isOpen, useShown } from "../../state/shown";
import type { SurfaceSource } from "../../surface/contract";
import { ComparedFile } from "../../surface/kit/compared-file";
import { absolutePath, type Project } from "../files/paths";

const route = (session: string, rest: string) => `/api/easel/session/${encodeURIComponent(session)}/${rest}`;

/** Those of the session on screen. */
export function openNotes(session: string): SentNote[] {
  const shown = useShown.getState();
  return (shown?.id === session ? (shown.notes.value ?? []) : []).filter(isOpen);
}

export const fetchReceipts = (session: string, messageID: string): Promise<Receipts> =>
  get(route(session, `receipts?${new URLSearchParams({ messageID })}`));

export async function resolveNote(session: string, id: string, resolved: boolean): Promise<void> {
  await send("PATCH", route(session, `notes/${encodeURIComponent(id)}`), { resolved });
}

const queryOf = ({ messageID = "", through = "", onward = false }: ChangesScope) => ({
  messageID,
  through,
  onward: `${onward}`,
});

export const comparedFile = (session: string, source: SurfaceSource, scope: ChangesScope, versions: FileVersions) =>
  new ComparedFile(request, source, { session, scope: queryOf(scope), ...versions });

/** A note's file as it was before the agent first changed it, in the note's turn or a later one. */
export async function fileSince(project: Project, source: SurfaceSource, { messageID, file }: SentNote) {
  const scope = { messageID, onward: true };
  const { files } = await get<Review>(route(project.sessionId, `changes?${new URLSearchParams(queryOf(scope))}`));
  const changed = files.find((each) => absolutePath(project.directory, each.file) === file);
  return (
    changed && comparedFile(project.sessionId, source, scope, { file: changed.file, before: changed.before?.revision })
  );
}
