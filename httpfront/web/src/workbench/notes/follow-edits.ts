/** Follows what a message pointed at through the edits that have been made to its file since. */

import type { ChangesScope } from "../../api/wire";
import type { SurfaceView } from "../../surface/contract";
import type { OpenDocument } from "../documents/document";
import { absolutePath } from "../files/paths";
import { comparedFile, fetchChangedFiles } from "./receipts";

/**
 * Gives the ids that some elements have now. Undefined if no turn that has ended has changed the file, from the message's on,
 * or if the file's source compares no versions.
 */
export async function followEdits(
  { source, disk, path, text }: OpenDocument,
  view: SurfaceView,
  messageID: string,
  ids: string[],
  anchor: unknown,
): Promise<string[] | undefined> {
  if (!source.compare) return undefined;
  const { sessionId, directory } = disk.project;
  const changeIn = async (scope: ChangesScope) =>
    (await fetchChangedFiles(sessionId, scope)).find(({ file }) => absolutePath(directory, file) === path);
  async function follow(scope: ChangesScope, file: string, before: string | undefined, from: string[], by?: unknown) {
    const current = source.content === "bytes" ? disk.base.bytes : (view.serialize?.() ?? text);
    const comparison = await comparedFile(sessionId, source, scope, { file, before }).compare(current);
    return comparison.follow(from, by).elementIds;
  }

  // The message's own turn is a step by itself, so that what it deleted is not taken for what was later put in its place.
  const own = await changeIn({ messageID });
  if (own && !own.undone) {
    const versions = { file: own.file, before: own.before?.revision, after: own.after?.revision };
    const turn = await comparedFile(sessionId, source, { messageID }, versions).compare();
    const left = turn.follow(ids, anchor).elementIds;
    return left.length > 0 ? follow({ messageID }, own.file, versions.after, left) : [];
  }
  const onward = { messageID, onward: true };
  const later = await changeIn(onward);
  return later && follow(onward, later.file, later.before?.revision, ids, anchor);
}
