/** What the user does with a sent note's target: goes to it, or sends it again. */

import { randomId } from "../../api/shared/tabs";
import type { Receipt } from "../../api/wire";
import type { SurfaceSelection } from "../../surface/contract";
import { withDocument } from "../documents/documents";
import type { Project } from "../files/paths";
import { requestFocus } from "../selection/focus";
import { addNote, insertNote } from "./adding";
import { idsOf } from "./content";
import { revisionShown } from "./following";
import { findSent, outlineOf } from "./sent";

/** The target as its document has it now. Undefined if it has gone, or is in no document. */
async function withTarget<T>(project: Project, receipt: Receipt, use: (source: string, found: SurfaceSelection) => T) {
  if (receipt.note.source === "transcript" && !receipt.file) return undefined;
  return withDocument(project, receipt.file ?? receipt.path, async (open) => {
    const found = await open.withView(async (view) => {
      const ids = await findSent(receipt, receipt.note, open, view, revisionShown(open));
      const outline = outlineOf(receipt.note, open, ids);
      return ids.length > 0 && view.relocate?.(outline, view.anchor?.(outline));
    });
    return found ? use(open.source.id, found) : undefined;
  }).catch(() => undefined);
}

export async function locateSent(project: Project, receipt: Receipt): Promise<void> {
  const focus = (source: string, { resource, elements }: Pick<SurfaceSelection, "resource" | "elements">) => {
    requestFocus({ source, document: resource.path, place: resource.place, elementIds: idsOf({ elements }) });
    return true;
  };
  if (await withTarget(project, receipt, focus)) return;
  // In a file, the ids that were noted may name something else by now.
  const { source, resource, elements } = receipt.note;
  focus(source, { resource, elements: resource.path === receipt.file ? [] : elements });
}

/** Adds a note on the same target to the draft, with the keyboard in its comment. */
export async function sendAgain(project: Project, receipt: Receipt): Promise<void> {
  const follows = { id: receipt.id, comment: receipt.comment };
  const added = await withTarget(project, receipt, (source, found) => ({ ok: addNote(source, found, follows) }));
  if (added) return;
  const changed = receipt.outcome !== "untouched";
  insertNote(project.sessionId, { ...receipt.note, id: randomId(), comment: "", follows, changed });
}
