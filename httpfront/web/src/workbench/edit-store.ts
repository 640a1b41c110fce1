import { createStore, delMany, get, set, update } from "idb-keyval";

/** An edit of the agent's that can be undone. */
export interface AgentEdit {
  id: string;
  sessionId: string;
  path: string;
  /** Of its two texts together, in characters. */
  size: number;
}

/** The whole file on either side of an edit. */
export interface EditTexts {
  before: string;
  after: string;
}

/** The name carries the format's version. `listKey` holds the list, oldest first, and each edit's id its texts. */
const database = createStore("easel-edits.1", "edits");
const listKey = "list";
const maxEdits = 200;
const maxCharacters = 128 * 2 ** 20;

export const listEdits = async () => (await get<AgentEdit[]>(listKey, database)) ?? [];

export const textsOf = (edit: AgentEdit) => get<EditTexts>(edit.id, database);

export async function storeEdit(edit: AgentEdit, texts: EditTexts): Promise<void> {
  await Promise.all([set(edit.id, texts, database), changeList((edits) => withinLimits([...edits, edit]))]);
}

export const deleteEdit = ({ id }: AgentEdit) => changeList((edits) => edits.filter((edit) => edit.id !== id));

/** Drops the oldest edits. The latest is kept whatever its size. */
export function withinLimits(edits: AgentEdit[]): AgentEdit[] {
  const kept = edits.slice(-maxEdits);
  let total = kept.reduce((sum, { size }) => sum + size, 0);
  while (kept.length > 1 && total > maxCharacters) total -= kept.shift()?.size ?? 0;
  return kept;
}

async function changeList(change: (edits: AgentEdit[]) => AgentEdit[]): Promise<void> {
  let dropped: string[] = [];
  const apply = (edits: AgentEdit[] = []) => {
    const kept = change(edits);
    dropped = edits.filter((edit) => !kept.includes(edit)).map(({ id }) => id);
    return kept;
  };
  await update(listKey, apply, database);
  await delMany(dropped, database);
}
