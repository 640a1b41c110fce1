import { type Press, shortcutOf } from "../../ui/shortcuts";

const maxSteps = 200;

/** Undo and redo over immutable versions of a document. */
export class History<T> {
  private past: T[] = [];
  private future: T[] = [];

  get canUndo(): boolean {
    return this.past.length > 0;
  }

  get canRedo(): boolean {
    return this.future.length > 0;
  }

  /** Call with the version that an edit replaces. */
  record(replaced: T): void {
    this.past = [...this.past.slice(1 - maxSteps), replaced];
    this.future = [];
  }

  /** Returns the version to show instead of `current`, if there is one. */
  step(direction: Direction, current: T): T | undefined {
    const [from, to] = direction === "undo" ? [this.past, this.future] : [this.future, this.past];
    if (from.length > 0) to.push(current);
    return from.pop();
  }

  clear(): void {
    this.past = [];
    this.future = [];
  }
}

export type Direction = "undo" | "redo";

const historyKeys: Record<string, Direction> = { "Ctrl+Z": "undo", "Ctrl+Shift+Z": "redo", "Ctrl+Y": "redo" };

/** The step that a key press asks for. */
export const historyKey = (press: Press): Direction | undefined => historyKeys[shortcutOf(press)];
