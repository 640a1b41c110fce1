/** The notes that have been sent, with all that the host knows of them. */

import { get, request, send } from "../../api/http";
import type { ChangedFile, ChangesScope, FileVersions, Receipts, Review, SentNote } from "../../api/wire";
import { isOpen, useShown } from "../../state/shown";
import type { SurfaceSource } from "../../surface/contract";
import { ComparedFile } from "../../surface/kit/compared-file";
import { unlessMissing } from "../files/api";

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

/** The agent's changes, without patches. A session has none for a message that is not its own, as after a fork. */
export async function fetchChangedFiles(session: string, scope: ChangesScope): Promise<ChangedFile[]> {
  const query = new URLSearchParams({ ...queryOf(scope), lean: "true" });
  const review = await get<Review>(route(session, `changes?${query}`)).catch(unlessMissing);
  return review?.files ?? [];
}
