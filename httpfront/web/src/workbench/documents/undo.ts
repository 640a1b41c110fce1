/** Undoing the agent's edits one by one. The host stores them, and logs each undo. */

import { createStore } from "zustand";
import { createJSONStorage, persist } from "zustand/middleware";
import { api } from "../../api/routes";
import type { AgentEdit, HostOperation, UndoRequest } from "../../api/wire";
import { notify } from "../../state/notices";
import type { Applied } from "../../surface/contract";
import { skipReason } from "../../ui/diff/skip-reason";
import { explain } from "../../ui/explain";
import { t } from "../../ui/i18n";
import { absolutePath, fileName, type Project } from "../files/paths";
import { showDocument } from "../panel/store";
import type { OpenDocument } from "./document";
import { documentAt, flushDocuments } from "./documents";

const maxOffered = 200;

/** The edits that the button above the composer offers: those made through this tab, until the user keeps them. */
export const offeredEdits = createStore<{ ids: string[] }>()(
  persist(() => ({ ids: [] as string[] }), {
    name: "easel.offered-edits.1",
    storage: createJSONStorage(() => sessionStorage),
  }),
);

/** By edit: the view's own undo, which follows elements rather than lines. It lasts until the view is reloaded. */
const viewUndos = new Map<string, { document: OpenDocument; author?: string; undo: Applied["undo"] }>();

export function offerEdit({ editId = "", author }: HostOperation, document: OpenDocument, applied: Applied): void {
  viewUndos.set(editId, { document, author, undo: () => applied.undo() });
  const unsubscribe = document.slot.generation.subscribe(() => {
    viewUndos.delete(editId);
    unsubscribe();
  });
  offeredEdits.setState(({ ids }) => ({ ids: [...ids, editId].slice(-maxOffered) }));
}

/** Stops offering these edits above the composer. Their cards in the transcript still do. */
export function keepEdits(edits: AgentEdit[]): void {
  offeredEdits.setState(({ ids }) => ({ ids: ids.filter((id) => !edits.some(({ editID }) => editID === id)) }));
}

/** The document that was edited. Any pictures of it were written first. */
export const editedFile = ({ files }: AgentEdit): string => files.at(-1) ?? "";

/** If it fails, the edit stays on its card: it may apply again once a later change has been undone. */
export async function undoEdit(project: Project, edit: AgentEdit): Promise<void> {
  keepEdits([edit]);
  try {
    if (!(await undoInView(edit))) await undoOnHost(project, edit, { editID: edit.editID });
  } catch (error) {
    notify("warning", t.undo.editFailed(explain(error)));
  }
}

export function redoEdit(project: Project, edit: AgentEdit): Promise<void> {
  return undoOnHost(project, edit, { undoID: edit.undoID });
}

/** Says whether the view could do it. It knows nothing of other files. */
async function undoInView({ editID, files }: AgentEdit): Promise<boolean> {
  const inView = viewUndos.get(editID);
  if (!inView || files.some((file) => fileName(file) !== fileName(inView.document.path))) return false;
  const { document, author, undo } = inView;
  showDocument(document.path);
  // Looking at the disk may reload the view first.
  return document.takeBack(author, () => (viewUndos.delete(editID) ? undo : undefined));
}

async function undoOnHost(project: Project, edit: AgentEdit, request: UndoRequest): Promise<void> {
  const path = absolutePath(project.directory, editedFile(edit));
  showDocument(path);
  await flushDocuments();
  if (documentAt(path)?.state.getState().unsaved) throw new Error(t.undo.unsavedEdits(fileName(path)));
  const { skipped } = await api.undo(project.sessionId, request);
  if (skipped.length > 0)
    notify("warning", skipped.map(({ file, code, detail }) => t.undo.stays(file, skipReason(code, detail))).join(" "));
  await documentAt(path)?.refresh();
}
