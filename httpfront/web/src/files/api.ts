import { ApiError, get, request } from "../api/http";
import type { Project } from "./paths";

export interface Entry {
  name: string;
  /** From the project's folder. */
  path: string;
  absolute: string;
  type: "file" | "directory";
  ignored: boolean;
}

export interface StoredFile {
  bytes: ArrayBuffer;
  revision: string;
}

/** Long enough for the largest file through a tunnel; without it one lost request would stop a document for good. */
const transferMs = 120_000;

function route({ sessionId }: Project, name: string, query: Record<string, string>): string {
  return `/api/easel/session/${encodeURIComponent(sessionId)}/${name}?${new URLSearchParams(query)}`;
}

const revisionOf = (response: Response) => response.headers.get("X-Revision") ?? "";

export const hasStatus = (error: unknown, status: number) => error instanceof ApiError && error.status === status;

export function listFolder(project: Project, path: string, signal?: AbortSignal): Promise<Entry[]> {
  return get(route(project, "files", { path }), signal);
}

/** The best matches first, as paths from the project's folder. */
export function searchFiles(project: Project, query: string, signal?: AbortSignal): Promise<string[]> {
  return get(route(project, "find", { query }), signal);
}

/** Gives null if the file is still at revision `known`. From then on `easel.file` events tell of its changes. */
export async function readFile(project: Project, path: string, known = "", limit = 0): Promise<StoredFile | null> {
  const response = await request(route(project, "document", { path, known, limit: String(limit) }), {
    cache: "no-store",
    signal: AbortSignal.timeout(transferMs),
  });
  return response.status === 204 ? null : { bytes: await response.arrayBuffer(), revision: revisionOf(response) };
}

/** Replaces revision `base`, or with an empty one creates the file, and gives the new revision. Else it is a 409. */
export async function writeFile(project: Project, path: string, text: string, base: string): Promise<string> {
  const init = { method: "PUT", body: new Blob([text]), signal: AbortSignal.timeout(transferMs) };
  return revisionOf(await request(route(project, "document", { path, base }), init));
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
