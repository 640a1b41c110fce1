/** The notes that have been sent, with all that the host knows of them. */

import { get, request, send } from "../../api/http";
import type { ChangesScope, FileVersions, Receipts, Review, SentNote } from "../../api/wire";
import { isOpen, useShown } from "../../state/shown";
import type { SurfaceSource, SurfaceView } from "../../surface/contract";
import { ComparedFile } from "../../surface/kit/compared-file";
import type { OpenDocument } from "../documents/document";
import { absolutePath } from "../files/paths";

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

/**
 * Follows elements through all that has been written to their file since the agent first changed it, in a message's turn or
 * a later one. Undefined if no turn that has ended did so, or if the file's source compares no versions.
 */
export async function followEdits(
  { source, disk, path, text }: OpenDocument,
  view: SurfaceView,
  messageID: string,
  ids: string[],
  anchor: unknown,
): Promise<string[] | undefined> {
  if (!source.compare) return undefined;
  const [{ sessionId, directory }, scope] = [disk.project, { messageID, onward: true }];
  const { files } = await get<Review>(route(sessionId, `changes?${new URLSearchParams(queryOf(scope))}`));
  const changed = files.find((each) => absolutePath(directory, each.file) === path);
  if (!changed) return undefined;
  const earlier = comparedFile(sessionId, source, scope, { file: changed.file, before: changed.before?.revision });
  const current = source.content === "bytes" ? disk.base.bytes : (view.serialize?.() ?? text);
  return (await earlier.compare(current)).follow(ids, anchor).elementIds;
}
