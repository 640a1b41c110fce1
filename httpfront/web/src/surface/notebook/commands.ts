import type { KeyboardEvent } from "react";
import { shortcutOf } from "../../ui/shortcuts";
import { historyKey } from "../kit/history";
import { restartKernel } from "./KernelTools";
import type { Kernel } from "./kernel";
import type { Notebook } from "./notebook";

/** Where the keyboard goes after a run: Ctrl+Enter stays, Shift+Enter advances, and Alt+Enter inserts a cell. */
export function runSelected(notebook: Notebook, kernel: Kernel, then: "stay" | "advance" | "insert"): void {
  const { cells, active } = notebook.get();
  const indexes = notebook.selectedIndexes.length > 0 ? notebook.selectedIndexes : [notebook.indexOf(active)];
  const last = indexes.at(-1) ?? 0;
  notebook.endTyping();
  kernel.run(indexes);
  if (then === "stay") {
    if (notebook.get().editing !== undefined) notebook.walk(0);
    return;
  }
  const inserts = then === "insert" || last === cells.length - 1;
  notebook.walk(last - notebook.indexOf(active) + Number(!inserts));
  if (inserts) notebook.insert("below");
}

/** The keys of a cell that is selected but not being edited. Where Jupyter has one, it is the same. */
export function runCommand(notebook: Notebook, kernel: Kernel, key: number, event: KeyboardEvent): void {
  const command = commandFor(notebook, kernel, key, event);
  if (!command) return;
  event.preventDefault();
  command();
}

const doublePressMs = 1000;
let lastPress = { shortcut: "", at: 0 };

/** Whether this press repeats the one just before it. A third does not. */
function isSecondPress(shortcut: string, { timeStamp, repeat }: KeyboardEvent): boolean {
  const isSecond = !repeat && shortcut === lastPress.shortcut && timeStamp - lastPress.at < doublePressMs;
  lastPress = { shortcut: isSecond ? "" : shortcut, at: timeStamp };
  return isSecond;
}

function commandFor(notebook: Notebook, kernel: Kernel, key: number, event: KeyboardEvent): (() => void) | undefined {
  const direction = historyKey(event);
  if (direction) return () => notebook.step(direction, true);
  const { cells } = notebook.get();
  const shortcut = shortcutOf(event);
  const distances: Record<string, number> = { ArrowUp: -1, ArrowDown: 1, Home: -cells.length, End: cells.length };
  const distance = distances[shortcut.replace(/^Shift\+/, "")];
  if (distance) return () => notebook.walk(distance, event.shiftKey);
  const move = (by: 1 | -1) => () => {
    notebook.move(by);
    notebook.reveal(true);
  };
  const twice: Record<string, () => void> = {
    I: () => kernel.interrupt(),
    0: () => restartKernel(kernel),
    D: () => notebook.remove(),
  };
  const commands: Record<string, () => void> = {
    "Ctrl+Enter": () => runSelected(notebook, kernel, "stay"),
    "Shift+Enter": () => runSelected(notebook, kernel, "advance"),
    "Alt+Enter": () => runSelected(notebook, kernel, "insert"),
    "Ctrl+A": () => notebook.selectMany([key, ...cells.map((cell) => cell.key)]),
    "Alt+ArrowUp": move(-1),
    "Alt+ArrowDown": move(1),
    Enter: () => notebook.edit(key),
    " ": () => notebook.select(key, "toggle"),
    Escape: () => notebook.selectMany([]),
    Delete: () => notebook.remove(),
    Backspace: () => notebook.remove(),
    A: () => notebook.insert("above"),
    B: () => notebook.insert("below"),
    Y: () => notebook.retype("code"),
    M: () => notebook.retype("markdown"),
    R: () => notebook.retype("raw"),
    ...(isSecondPress(shortcut, event) && twice),
  };
  return commands[shortcut];
}
