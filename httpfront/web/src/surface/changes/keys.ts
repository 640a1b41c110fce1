import { type KeyboardEvent, type RefObject, useRef } from "react";
import type { VListHandle } from "virtua";
import { sideOf } from "../../ui/diff/patch";
import { type Place, spansBetween, spansOfHunk } from "../../ui/diff/pointing";
import { shortcutOf } from "../../ui/shortcuts";
import type { Changes } from "./changes";
import type { FileDiff } from "./file";
import { lineOn, type Row } from "./rows";

interface Context {
  changes: Changes;
  rows: Row[];
  list: RefObject<VListHandle | null>;
  currentFile?: FileDiff;
  showFile(file: FileDiff): void;
  setCurrent(path: string): void;
  toggleSeen(file: FileDiff): void;
}

/** Moves among files, hunks and lines. Going to a hunk selects it, so that a note can follow at once. */
export function useKeys({ changes, rows, list, currentFile, showFile, setCurrent, toggleSeen }: Context) {
  /** The end of the selection that the arrows move, for as long as that selection lasts. */
  const moving = useRef<{ selected: unknown; anchor: Place; head: Place }>(undefined);

  const rowOf = ({ file, side, number }: Place) =>
    rows.findIndex((row) => row.file.path === file && lineOn(row, side)?.[side] === number);

  function selectionEnds(): { anchor: Place; head: Place } | undefined {
    const { selected } = changes.get();
    if (moving.current?.selected === selected) return moving.current;
    const [first, last] = [selected[0], selected.at(-1)];
    if (!first || !last || first.file !== currentFile?.path) return undefined;
    return { anchor: { ...first, number: first.first }, head: { ...last, number: last.last } };
  }

  function toFile(step: number) {
    const { files } = changes.get();
    const file = currentFile && files[files.indexOf(currentFile) + step];
    if (file) showFile(file);
  }

  function toHunk(step: number) {
    const anchor = selectionEnds()?.anchor;
    const hunks = rows.flatMap((row, at) =>
      row.type === "hunk" ? { at, file: row.file, hunk: row.file.hunks[row.index] } : [],
    );
    const from = anchor ? rowOf(anchor) : rows.findIndex(({ file }) => file === currentFile);
    const passed = hunks.findLastIndex(({ at }) => at <= from);
    const next = hunks[step < 0 && !anchor ? passed : passed + step];
    if (!next?.hunk) return;
    changes.select(spansOfHunk(next.file.path, next.hunk));
    list.current?.scrollToIndex(next.at, { offset: -60 });
    setCurrent(next.file.path);
  }

  /** Reports false with nothing selected, when the arrows scroll. */
  function toLine(step: number, extend: boolean): boolean {
    const ends = selectionEnds();
    if (!ends || !currentFile) return false;
    const lines = currentFile.runs.flat();
    const line = lines[lines.findIndex((each) => each[ends.head.side] === ends.head.number) + step];
    if (!line) return true;
    const head = { file: currentFile.path, side: sideOf(line), number: line[sideOf(line)] ?? 0 };
    const anchor = extend ? ends.anchor : head;
    const selected = spansBetween(lines, anchor, head);
    moving.current = { selected, anchor, head };
    changes.select(selected);
    list.current?.scrollToIndex(rowOf(head), { align: "nearest" });
    return true;
  }

  return (event: KeyboardEvent) => {
    const actions: Record<string, () => unknown> = {
      N: () => toFile(1),
      P: () => toFile(-1),
      J: () => toHunk(1),
      K: () => toHunk(-1),
      V: () => currentFile && toggleSeen(currentFile),
      ArrowDown: () => toLine(1, false),
      ArrowUp: () => toLine(-1, false),
      "Shift+ArrowDown": () => toLine(1, true),
      "Shift+ArrowUp": () => toLine(-1, true),
      Escape: () => changes.select([]),
    };
    const action = actions[shortcutOf(event)];
    if (!action || action() === false) return;
    event.preventDefault();
    // A button that has the keyboard may be about to scroll out of the list.
    event.currentTarget.querySelector<HTMLElement>(".changes-diffs")?.focus({ preventScroll: true });
  };
}
