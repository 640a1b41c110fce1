import { vi } from "vitest";

/** Stands in for a browser with empty storage. */
export function stubBrowser() {
  const stored = new Map();
  const storageListeners = [];
  const localStorage = {
    getItem: (key) => stored.get(key) ?? null,
    setItem: (key, value) => stored.set(key, value),
    removeItem: (key) => stored.delete(key),
  };
  const location = { hash: "" };
  const go = (_state, _title, hash) => Object.assign(location, { hash });
  const globals = {
    window: globalThis,
    localStorage,
    location,
    history: { pushState: go, replaceState: go },
    addEventListener: (type, listener) => type === "storage" && storageListeners.push(listener),
  };
  for (const [name, value] of Object.entries(globals)) vi.stubGlobal(name, value);
  return {
    stored,
    /** Tells every tab what is stored now. */
    sendStorageEvents() {
      for (const key of stored.keys()) for (const listener of storageListeners) listener({ key });
    },
  };
}

/** Runs `imports` with modules of their own, as a new tab or a reload does, and merges their exports. */
export async function openTab(imports) {
  vi.resetModules();
  return Object.assign({}, ...(await Promise.all(imports())));
}

export const event = (type, sessionID, properties = {}) => ({ id: "", type, properties: { sessionID, ...properties } });
