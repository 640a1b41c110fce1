import { createStore } from "zustand";
import type { SurfaceSource } from "./contract";

/** The registered sources, by `order`. */
export const sources = createStore<SurfaceSource[]>(() => []);

/** A source replaces an earlier one with its id, as when its extension is reloaded. */
export function registerSource(source: SurfaceSource): () => void {
  const others = sources.getState().filter(({ id }) => id !== source.id);
  sources.setState(
    [...others, source].sort((a, b) => a.order - b.order),
    true,
  );
  return () =>
    sources.setState(
      sources.getState().filter((other) => other !== source),
      true,
    );
}

export const sourceNamed = (id: string) => sources.getState().find((source) => source.id === id);

export const sourceFor = (path: string) => sources.getState().find((source) => source.accepts(path));
