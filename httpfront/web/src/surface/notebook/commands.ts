import type { KeyboardEvent } from "react";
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
let lastPress = { key: "", at: 0 };

/** Whether this press repeats the one just before it. A third does not. */
function isSecondPress({ key, timeStamp, repeat }: KeyboardEvent): boolean {
  const isSecond = !repeat && key === lastPress.key && timeStamp - lastPress.at < doublePressMs;
  lastPress = { key: isSecond ? "" : key, at: timeStamp };
  return isSecond;
}

function commandFor(notebook: Notebook, kernel: Kernel, key: number, event: KeyboardEvent): (() => void) | undefined {
  const direction = historyKey(event);
  if (direction) return () => notebook.step(direction, true);
  const { cells } = notebook.get();
  const control = event.ctrlKey || event.metaKey;
  if (event.key === "Enter" && (control || event.shiftKey || event.altKey)) {
    return () => runSelected(notebook, kernel, control ? "stay" : event.shiftKey ? "advance" : "insert");
  }
  if (control)
    return event.key === "a" ? () => notebook.selectMany([key, ...cells.map((cell) => cell.key)]) : undefined;
  const arrow = (distance: 1 | -1) => () => {
    if (!event.altKey) return notebook.walk(distance, event.shiftKey);
    notebook.move(distance);
    notebook.reveal(true);
  };
  const twice: Record<string, () => void> = {
    i: () => kernel.interrupt(),
    0: () => restartKernel(kernel),
    d: () => notebook.remove(),
  };
  const commands: Record<string, () => void> = {
    ArrowUp: arrow(-1),
    ArrowDown: arrow(1),
    Home: () => notebook.walk(-cells.length, event.shiftKey),
    End: () => notebook.walk(cells.length, event.shiftKey),
    Enter: () => notebook.edit(key),
    " ": () => notebook.select(key, "toggle"),
    Escape: () => notebook.selectMany([]),
    Delete: () => notebook.remove(),
    Backspace: () => notebook.remove(),
    a: () => notebook.insert("above"),
    b: () => notebook.insert("below"),
    y: () => notebook.retype("code"),
    m: () => notebook.retype("markdown"),
    r: () => notebook.retype("raw"),
    ...(isSecondPress(event) && twice),
  };
  return commands[event.key];
}
