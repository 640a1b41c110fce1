import type { SurfaceBridge, SurfaceDocument } from "../contract";

/** A document as the bridge hands it to a surface, for tests. Pass `seen` to reopen one. */
export function testDocument(path: string, text: string, seen = testReadValues()): SurfaceDocument {
  const readLinked = () => Promise.reject(new Error("no such file"));
  return { path, sessionId: "session", text, seen, changed() {}, async save() {}, readLinked, openFile: readLinked };
}

/** A bridge whose sidecar never answers. */
export const silentBridge: Pick<SurfaceBridge, "request" | "subscribe"> = {
  request: () => new Promise(() => {}),
  subscribe: () => () => {},
};

function testReadValues(): SurfaceDocument["seen"] {
  const values = new Map<string, string>();
  return {
    remember: (id, value) => void values.set(id, value),
    recall: (id) => values.get(id),
    isStale: (id, value) => (values.get(id) ?? value) !== value,
    forget: (id) => void values.delete(id),
  };
}

/** An empty `localStorage`. */
export function testStorage(): Pick<Storage, "getItem" | "setItem" | "removeItem"> {
  const items = new Map<string, string>();
  return {
    getItem: (key) => items.get(key) ?? null,
    setItem: (key, value) => void items.set(key, value),
    removeItem: (key) => void items.delete(key),
  };
}

/** Repeatable choices for property tests. */
export function seeded(seed: number) {
  let state = seed;
  const below = (limit: number) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * limit);
  };
  return { below, pick: <T>(choices: readonly T[]) => choices[below(choices.length)] as T };
}
