import type { SurfaceSource } from "./contract";
import { Store } from "./store";

/** The registered sources, by `order`. */
export const sources = new Store<SurfaceSource[]>([]);

/** A source replaces an earlier one with its id, as when its extension is reloaded. */
export function registerSource(source: SurfaceSource): () => void {
  const others = sources.get().filter(({ id }) => id !== source.id);
  sources.set([...others, source].sort((a, b) => a.order - b.order));
  return () => sources.set(sources.get().filter((other) => other !== source));
}

export const sourceNamed = (id: string) => sources.get().find((source) => source.id === id);

export const sourceFor = (path: string) => sources.get().find((source) => source.accepts(path));
