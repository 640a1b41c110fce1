import { create } from "zustand";
import { closeDialog } from "./Dialog";

export const scopes = ["all", "sessions", "files", "commands"] as const;
export type Scope = (typeof scopes)[number];

export interface PaletteRequest {
  scope: Scope;
  /** Asks for the name of a new file, starting from this one. */
  newName?: string;
}

/** Set while the palette is open. */
export const usePalette = create<PaletteRequest | null>(() => null);

/** If it is open already, what has been typed stays. */
export function openPalette(scope: Scope, newName?: string): void {
  closeDialog(); // while one is open, nothing else takes a click
  usePalette.setState({ scope, newName }, true);
}
