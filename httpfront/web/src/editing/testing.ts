import type { SurfaceDocument } from "../surface/contract";

/** A document as the bridge hands it to a surface, for tests. Pass `seen` to reopen one. */
export function testDocument(path: string, text: string, seen = testLedger()): SurfaceDocument {
  return { path, text, seen, changed() {}, readLinked: () => Promise.reject(new Error("no such file")) };
}

function testLedger(): SurfaceDocument["seen"] {
  const values = new Map<string, string>();
  return {
    remember: (id, value) => void values.set(id, value),
    isStale: (id, value) => (values.get(id) ?? value) !== value,
    forget: (id) => void values.delete(id),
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
