/** Finds what a sent mention stands for, in its document as it is now. */

import type { SentSelection } from "../../api/wire";
import type { SurfaceView } from "../../surface/contract";
import type { OpenDocument } from "../documents/document";
import { idsOf } from "../notes/content";
import { followEdits } from "../notes/follow-edits";

/**
 * Gives the ids that the content has now, and none if it has gone. The ids that were sent may be places, such as rows or
 * lines, which other content has taken since.
 */
export async function findMentioned(
  open: OpenDocument,
  view: SurfaceView,
  messageID: string,
  { path, document: display, place, elements: ids, original }: SentSelection,
): Promise<string[]> {
  if (!view.relocate) return ids;
  // Without its original, and with no turn that has changed the file, the ids are all that is known of a mention.
  if (!original) return (await followEdits(open, view, messageID, ids, undefined)) ?? ids;
  const { elements, anchor } = original;
  const selection = { resource: { path, display, place }, elements };
  const same = await view.relocate(selection, anchor);
  if (same) return idsOf(same);
  const edited = await followEdits(open, view, messageID, idsOf(selection), anchor);
  return edited ?? (await view.findEdited?.(selection, anchor)) ?? [];
}
