import { createStore } from "zustand";
import { createJSONStorage, persist } from "zustand/middleware";
import { randomId, topic } from "../api/shared/tabs";
import type { HostOperation } from "../api/wire";
import { notify } from "../state/notices";
import type { SurfaceView } from "../surface/contract";
import type { OpenDocument, SavedEdit } from "./document";
import { openDocument } from "./documents";
import { type AgentEdit, deleteEdit, listEdits, storeEdit, textsOf, withinLimits } from "./edit-store";
import { writeFile } from "./files/api";
import { reasonOf } from "./refusal";
import { text } from "./words";

/** The agent's edits that have not been undone, oldest first. The browser's tabs share them, and they outlast a reload. */
export const agentEdits = createStore<AgentEdit[]>(() => []);

/** The edits that the button above the composer offers: those made through this tab, until the user keeps them. */
export const offeredEdits = createStore<{ ids: string[] }>()(
  persist(() => ({ ids: [] as string[] }), {
    name: "easel.offered-edits.1",
    storage: createJSONStorage(() => sessionStorage),
  }),
);

/** By edit: the view's own undo, which follows elements rather than lines. It lasts until the view is reloaded. */
const viewUndos = new Map<string, () => void | Promise<void>>();
const underWay = new Set<string>();
const storeChanged = topic<null>("edits");

/** Call once. */
export function startUndo(): void {
  // Where the browser refuses storage, an edit can be undone until its view is reloaded.
  const load = () => listEdits().then(showEdits, () => {});
  storeChanged.listen(load);
  void load();
}

/** Settles once the edit would outlast a reload. */
export async function recordEdit(operation: HostOperation, document: OpenDocument, saved: SavedEdit): Promise<void> {
  const { before, after } = saved;
  const { sessionId, editId: id = randomId() } = operation;
  const edit = { id, sessionId, path: document.path, size: before.length + after.length };
  viewUndos.set(id, saved.undo);
  const unsubscribe = document.generation.subscribe(() => {
    viewUndos.delete(id);
    unsubscribe();
  });
  await share(storeEdit(edit, { before, after }));
  showEdits(withinLimits([...agentEdits.getState().filter((other) => other.id !== id), edit]));
  offeredEdits.setState(({ ids }) => ({ ids: [...ids, id] }));
}

/** Stops offering these edits above the composer. Their cards in the transcript still do. */
export function keepEdits(kept: (edit: AgentEdit) => boolean): void {
  const rest = new Set(agentEdits.getState().flatMap((edit) => (kept(edit) ? [] : edit.id)));
  offeredEdits.setState(({ ids }) => ({ ids: ids.filter((id) => rest.has(id)) }));
}

/** If it fails, the edit stays on its card: it may apply again once a later change has been undone. */
export async function undoEdit(edit: AgentEdit): Promise<void> {
  if (underWay.has(edit.id)) return;
  underWay.add(edit.id);
  keepEdits(({ id }) => id === edit.id);
  try {
    const document = await openDocument(edit.path);
    await document.flush();
    await document.withView(async (view) => {
      const undo = viewUndos.get(edit.id);
      if (!undo) return revertOnDisk(edit, document, view);
      await undo();
      document.changed();
    });
    showEdits(agentEdits.getState().filter(({ id }) => id !== edit.id));
    await Promise.all([document.flush(), document.refresh(), share(deleteEdit(edit))]);
  } catch (error) {
    notify("warning", text.undoFailed(reasonOf(error)));
  } finally {
    underWay.delete(edit.id);
  }
}

async function revertOnDisk(edit: AgentEdit, document: OpenDocument, view: SurfaceView): Promise<void> {
  const [texts, { revertEdit }] = await Promise.all([textsOf(edit), import("./revert")]);
  if (document.state.getState().unsaved) throw new Error(text.unsavedEdits(document.name));
  const current = view.serialize?.();
  const reverted = texts && current !== undefined ? revertEdit(texts, current) : undefined;
  if (reverted === undefined) throw new Error(text.changedSince(document.name));
  await writeFile(document.disk.project, edit.path, reverted, document.disk.base.revision);
}

function showEdits(edits: AgentEdit[]): void {
  const kept = new Set(edits.map(({ id }) => id));
  for (const { id } of agentEdits.getState()) if (!kept.has(id)) viewUndos.delete(id);
  agentEdits.setState(edits, true);
  offeredEdits.setState(({ ids }) => ({ ids: ids.filter((id) => kept.has(id)) }));
}

const share = (stored: Promise<void>) => stored.then(() => storeChanged.post(null), console.error);
