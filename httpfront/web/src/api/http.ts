import { ApiError, fetchOrThrow } from "./fetch";
import { discardProof, provenKey } from "./signIn";

export { ApiError };

/** Fetches with the browser's key, and throws an {@link ApiError} unless the status is below 400. */
export async function request(path: string, init: RequestInit = {}): Promise<Response> {
  const headers = new Headers(init.headers);
  headers.set("Authorization", `Bearer ${await provenKey()}`);
  try {
    // The browser's cache would hold a request back until an earlier one for the same URL, such as a poll, is answered.
    return await fetchOrThrow(path, { cache: "no-store", ...init, headers });
  } catch (error) {
    // A proxy answers 502 or above for a host that has gone.
    if (error instanceof ApiError ? error.status >= 502 : !init.signal?.aborted) discardProof();
    throw error;
  }
}

/** A page can give a WebSocket no header but its protocols, so one of those carries the key. */
export async function connect(path: string): Promise<WebSocket> {
  const socket = new WebSocket(location.origin.replace(/^http/, "ws") + path, ["easel", `bearer.${await provenKey()}`]);
  socket.addEventListener("close", ({ wasClean }) => wasClean || discardProof());
  return socket;
}

export async function get<T>(path: string, signal?: AbortSignal): Promise<T> {
  return (await request(path, { signal })).json();
}

export async function send<T = void>(method: string, path: string, body?: unknown): Promise<T> {
  const headers = { "Content-Type": "application/json" };
  const response = await request(path, { method, headers, body: JSON.stringify(body ?? {}) });
  return response.status === 204 ? (undefined as T) : response.json();
}
