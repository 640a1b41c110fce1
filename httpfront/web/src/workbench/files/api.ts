import { ApiError, get, request } from "../../api/http";
import type { FileEntry, FileFacts, Seen, SeenUpdate } from "../../api/wire";
import type { ProjectFile } from "../../surface/contract";
import { absolutePath, type Project } from "./paths";

export interface StoredFile {
  bytes: ArrayBuffer;
  revision: string;
  /** What its first bytes say that it is. */
  mediaType: string;
  /** Set if `bytes` are UTF-8 that the sidecar has decoded from this encoding. */
  encoding?: string;
}

/** Long enough for the largest file through a tunnel; without it one lost request would stop a document for good. */
const transferMs = 120_000;

function route({ sessionId }: Pick<Project, "sessionId">, name: string, query: Record<string, string>): string {
  return `/api/easel/session/${encodeURIComponent(sessionId)}/${name}?${new URLSearchParams(query)}`;
}

const revisionOf = (response: Response) => response.headers.get("X-Revision") ?? "";

export const hasStatus = (error: unknown, status: number) => error instanceof ApiError && error.status === status;

export function unlessMissing(error: unknown): null {
  if (hasStatus(error, 404)) return null;
  throw error;
}

export function listFolder(project: Project, path: string, signal?: AbortSignal): Promise<FileEntry[]> {
  return get(route(project, "files", { path }), signal);
}

/** The best matches first, as paths from the project's folder. */
export function searchFiles(project: Project, query: string, signal?: AbortSignal): Promise<string[]> {
  return get(route(project, "find", { query }), signal);
}

/** Gives null if the file is still at revision `known`. From then on `easel.file` events tell of its new revisions. */
export async function readFile(
  project: Project,
  path: string,
  known = "",
  limit = 0,
  decode = false,
): Promise<StoredFile | null> {
  const query = { path, known, limit: String(limit), decode: String(decode) };
  const response = await request(route(project, "document", query), { signal: AbortSignal.timeout(transferMs) });
  if (response.status === 204) return null;
  const mediaType = response.headers.get("X-Media-Type") ?? "text/plain";
  const encoding = response.headers.get("X-Encoding") ?? undefined;
  return { bytes: await response.arrayBuffer(), revision: revisionOf(response), mediaType, encoding };
}

export function fileFacts(project: Project, path: string): Promise<FileFacts> {
  return get(route(project, "facts", { path }), AbortSignal.timeout(transferMs));
}

/** The file as it is stored, whatever its size. */
export async function wholeFile(project: Project, path: string): Promise<Blob> {
  return (await request(route(project, "download", { path }))).blob();
}

/** Whose a save is. With neither token, it is the user's. */
export interface Authorship {
  /** From the operation or the run that the save is for. */
  author?: string;
  /** The author of the edit that the user takes back by it. */
  undoes?: string;
}

/** Replaces revision `base`, or with an empty one creates the file, and gives the new revision or throws a 409. */
export async function writeFile(
  project: Project,
  path: string,
  content: string | Blob,
  base: string,
  { encoding = "", author = "", undoes = "" }: Authorship & { encoding?: string },
): Promise<string> {
  const init = { method: "PUT", body: new Blob([content]), signal: AbortSignal.timeout(transferMs) };
  return revisionOf(await request(route(project, "document", { path, base, encoding, author, undoes }), init));
}

export async function openFile(project: Project, name: string, by: Authorship): Promise<ProjectFile> {
  const path = absolutePath(project.directory, name);
  const stored = await readFile(project, path).catch(unlessMissing);
  return {
    path,
    content: stored ? new Blob([stored.bytes]) : undefined,
    write: async (content) => void (await writeFile(project, path, content, stored?.revision ?? "", by)),
  };
}

export async function updateSeen(sessionId: string, path: string, update: SeenUpdate): Promise<Seen> {
  const init = { method: "POST", body: JSON.stringify(update), signal: AbortSignal.timeout(transferMs) };
  return (await request(route({ sessionId }, "seen", { path }), init)).json();
}

/** Gives the host an edit that it has not seen being made. */
export async function storeEdit(
  project: Project,
  path: string,
  editId: string,
  [before, after]: [Blob, Blob],
  encoding = "",
): Promise<void> {
  const query = { path, encoding, author: `edit:${project.sessionId}:${editId}`, split: String(before.size) };
  await request(route(project, "stored-edit", query), { method: "PUT", body: new Blob([before, after]) });
}

export async function chooseEncoding(project: Project, path: string, encoding: string): Promise<void> {
  await request(route(project, "encoding", { path, encoding }), { method: "PUT" });
}

export async function fileExists(project: Project, path: string): Promise<boolean> {
  try {
    // A limit of one byte has the sidecar look at the file without reading it.
    await readFile(project, path, "", 1);
    return true;
  } catch (error) {
    if (hasStatus(error, 404)) return false;
    if (hasStatus(error, 413)) return true;
    throw error;
  }
}
