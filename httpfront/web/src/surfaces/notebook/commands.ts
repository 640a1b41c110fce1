import type { KeyboardEvent } from "react";
import { historyKey } from "../../editing/history";
import type { Notebook } from "./notebook";

/** The keys of a cell that is selected but not being edited. Where Jupyter has one, it is the same. */
export function runCommand(notebook: Notebook, key: number, event: KeyboardEvent): void {
  const command = commandFor(notebook, key, event);
  if (!command) return;
  event.preventDefault();
  command();
}

function commandFor(notebook: Notebook, key: number, event: KeyboardEvent): (() => void) | undefined {
  const direction = historyKey(event);
  if (direction) return () => notebook.step(direction, true);
  const { cells } = notebook.get();
  if (event.ctrlKey || event.metaKey) {
    return event.key === "a" ? () => notebook.selectMany([key, ...cells.map((cell) => cell.key)]) : undefined;
  }
  const arrow = (distance: 1 | -1) => () => {
    if (!event.altKey) return notebook.walk(distance, event.shiftKey);
    notebook.move(distance);
    notebook.reveal(true);
  };
  const commands: Record<string, () => void> = {
    ArrowUp: arrow(-1),
    ArrowDown: arrow(1),
    Home: () => notebook.walk(-cells.length, event.shiftKey),
    End: () => notebook.walk(cells.length, event.shiftKey),
    Enter: () => (event.shiftKey ? notebook.walk(1) : notebook.edit(key)),
    " ": () => notebook.select(key, "toggle"),
    Escape: () => notebook.selectMany([]),
    Delete: () => notebook.remove(),
    Backspace: () => notebook.remove(),
    a: () => notebook.insert("above"),
    b: () => notebook.insert("below"),
    y: () => notebook.retype("code"),
    m: () => notebook.retype("markdown"),
    r: () => notebook.retype("raw"),
  };
  return commands[event.key];
}
