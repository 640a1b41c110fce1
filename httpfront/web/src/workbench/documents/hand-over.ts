/** Gives the host what release 0.1.0 kept in the browser. Each item goes from here once the host has it. */
import { createStore, del, entries, get, update } from "idb-keyval";
import { api } from "../../api/routes";
import { readFile, storeEdit, unlessMissing, updateSeen } from "../files/api";
import type { Project } from "../files/paths";
import { sourcesOf } from "./modules";
import { sourceFor } from "./sources";

const oldStorage = { edits: "easel-edits.1", seen: "easel-seen", reverts: "easel.revert-undos" };

interface OldEdit {
  id: string;
  sessionId: string;
  path: string;
}

/** The document's text on either side of an edit. */
interface OldTexts {
  before: string;
  after: string;
}

/** What the host does not take, as for a session that is in the trash, stays for the next time. */
export async function handOver(): Promise<void> {
  await Promise.allSettled([handOverReverts(), handOverSeen(), handOverEdits()]);
}

async function handOverReverts(): Promise<void> {
  const stored: { state: Record<string, string[]> } | null = JSON.parse(
    localStorage.getItem(oldStorage.reverts) ?? "null",
  );
  if (!stored) return;
  await Promise.allSettled(
    Object.entries(stored.state).map(async ([sessionId, undoIDs]) => {
      await api.storeRevert(sessionId, undoIDs);
      delete stored.state[sessionId];
    }),
  );
  if (Object.keys(stored.state).length === 0) localStorage.removeItem(oldStorage.reverts);
  else localStorage.setItem(oldStorage.reverts, JSON.stringify(stored));
}

async function handOverSeen(): Promise<void> {
  const database = createStore(oldStorage.seen, "ledgers");
  let remaining = 0;
  for (const [key, values] of await entries<string, unknown>(database)) {
    const [, sessionId, path] = /^(\S+) (.*)$/s.exec(key) ?? [];
    if (!sessionId || !path || !(values instanceof Map)) continue;
    await updateSeen(sessionId, path, { earlier: Object.fromEntries(values) }).then(
      () => del(key, database),
      () => remaining++,
    );
  }
  if (remaining === 0) await drop(database);
}

async function handOverEdits(): Promise<void> {
  const database = createStore(oldStorage.edits, "edits");
  let remaining = 0;
  for (const edit of (await get<OldEdit[]>("list", database)) ?? []) {
    try {
      const texts = await get<OldTexts>(edit.id, database);
      if (texts) await handOverEdit(edit, texts);
      await update<OldEdit[]>("list", (list = []) => list.filter(({ id }) => id !== edit.id), database);
      await del(edit.id, database);
    } catch {
      remaining++;
    }
  }
  if (remaining === 0) await drop(database);
}

async function handOverEdit({ id, sessionId, path }: OldEdit, texts: OldTexts): Promise<void> {
  const project: Project = { sessionId, directory: (await api.session(sessionId)).directory };
  const embedding = sourceFor(path, await sourcesOf(project.directory))?.embedding?.(path);
  const now = await readFile(project, path, "", 0, !embedding).catch(unlessMissing);
  const file = new Blob(now ? [now.bytes] : []);
  async function bytesOf(text: string): Promise<Blob> {
    if (!embedding) return new Blob([text]);
    return (await embedding.extract(file)) === text ? file : embedding.embed(text, file);
  }
  await storeEdit(project, path, id, [await bytesOf(texts.before), await bytesOf(texts.after)], now?.encoding);
}

function drop(database: ReturnType<typeof createStore>): Promise<void> {
  return database("readonly", ({ transaction: { db } }) => {
    db.close();
    indexedDB.deleteDatabase(db.name);
  });
}
