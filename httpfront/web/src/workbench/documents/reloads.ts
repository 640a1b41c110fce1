import { createStore } from "zustand";

export type Direction = "undo" | "redo";

const maxVersions = 20;
const maxCharacters = 32 * 2 ** 20;

/** The texts that reloads from disk replaced, and those that undoing a reload replaced. The latest is last. */
export class ReloadHistory {
  readonly state = createStore<Record<Direction, string[]>>(() => ({ undo: [], redo: [] }));

  record(replaced: string): void {
    this.state.setState(({ undo }) => ({ undo: withinLimits([...undo, replaced]) }));
  }

  /** Gives the text to show instead of `shown`, which the opposite step will bring back. */
  step(direction: Direction, shown: string | undefined): string | undefined {
    const opposite = direction === "undo" ? "redo" : "undo";
    const [from, to] = [this.state.getState()[direction], this.state.getState()[opposite]];
    if (from.length === 0) return undefined;
    const kept = shown === undefined ? to : withinLimits([...to, shown]);
    this.state.setState({ [direction]: from.slice(0, -1), [opposite]: kept });
    return from.at(-1);
  }
}

/** Drops the oldest texts. The latest is kept whatever its size. */
function withinLimits(texts: string[]): string[] {
  const kept = texts.slice(-maxVersions);
  while (kept.length > 1 && kept.reduce((sum, text) => sum + text.length, 0) > maxCharacters) kept.shift();
  return kept;
}
