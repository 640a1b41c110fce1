import type { Cell } from "./cell";

/** Text that is selected within a cell. */
export interface Passage {
  key: number;
  text: string;
  part: "source" | "rendered text" | "output";
  /** Where it starts in the {@link editorText}, if it is part of the source. */
  start?: number;
}

/** The source as the editor holds it, which knows only LF. */
export function editorText({ source }: Cell): string {
  return source.replace(/\r\n?/g, "\n");
}

/** The lines of the source that the passage is on, such as "2" or "2-3". */
export function linesOf(cell: Cell, { start, text }: Passage): string | undefined {
  if (start === undefined) return undefined;
  const lineAt = (offset: number) => editorText(cell).slice(0, offset).split("\n").length;
  const [first, last] = [lineAt(start), lineAt(start + text.length - 1)];
  return first === last ? `${first}` : `${first}-${last}`;
}

/** For the model, such as "source, lines 2-3" or "output". */
export function placeOf(cell: Cell, passage: Passage): string {
  const lines = linesOf(cell, passage);
  return lines ? `source, ${lines.includes("-") ? "lines" : "line"} ${lines}` : passage.part;
}
