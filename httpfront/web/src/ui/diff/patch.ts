import { parsePatch } from "diff";

export type Side = "old" | "new";

/** A line has a number on each side that has it. */
export interface Line extends Partial<Record<Side, number>> {
  text: string;
  /** The line on the other side that this one replaces, or is replaced by. */
  partner?: Line;
  lacksNewline?: boolean;
  /** Its neighbours, itself included, which are highlighted together. */
  block: Line[];
}

export interface Hunk {
  lines: Line[];
  /** The first line on each side, and the one after the last. */
  start: Record<Side, number>;
  end: Record<Side, number>;
}

/** Longer hunks are highlighted in pieces, as they come into view. */
const blockSize = 200;

export const isChanged = (line: Line): boolean => line.old === undefined || line.new === undefined;

/** The side that a line is shown on where there is one column. */
export const sideOf = (line: Line): Side => (line.new === undefined ? "old" : "new");

/** The hunks of one file's unified diff. There are none if it is not one. */
export function parseHunks(patch: string): Hunk[] {
  try {
    const hunks = parsePatch(patch.slice(patch.search(/^@@ /m))).flatMap((file) => file.hunks);
    return hunks.map(({ lines, oldStart, newStart }) => hunkOf(lines, { old: oldStart, new: newStart }));
  } catch {
    return [];
  }
}

/** Takes lines with their signs. */
export function hunkOf(signed: string[], start: Hunk["start"]): Hunk {
  const [lines, end]: [Line[], Hunk["end"]] = [[], { ...start }];
  let [block, removed]: [Line[], Line[]] = [[], []];
  let replaced = 0;
  for (const each of signed) {
    const [sign, last] = [each[0], lines.at(-1)];
    if (sign === "\\") {
      if (last) last.lacksNewline = true;
      continue;
    }
    if (block.length === blockSize) block = [];
    const line: Line = { text: each.slice(1), block };
    if (sign !== "+") line.old = end.old++;
    if (sign !== "-") line.new = end.new++;
    if (sign !== "+" && last?.new !== undefined) [removed, replaced] = [[], 0];
    if (sign === "-") removed.push(line);
    if (sign === "+") line.partner = removed[replaced++];
    if (line.partner) line.partner.partner = line;
    block.push(line);
    lines.push(line);
  }
  return { lines, start, end };
}

/** The lines as rows of two columns. */
export function sideBySide(lines: Line[]): Partial<Record<Side, Line>>[] {
  return lines.flatMap((line) => {
    if (!isChanged(line)) return { old: line, new: line };
    if (line.new === undefined) return { old: line, new: line.partner };
    return line.partner ? [] : { new: line };
  });
}

/** Some neighbouring lines as a hunk of a unified diff. */
export function formatHunk(lines: Line[]): string {
  const range = (side: Side) => {
    const numbers = lines.flatMap((line) => line[side] ?? []);
    return `${numbers[0] ?? 0},${numbers.length}`;
  };
  const signOf = (line: Line) => (!isChanged(line) ? " " : line.new === undefined ? "-" : "+");
  return [`@@ -${range("old")} +${range("new")} @@`, ...lines.map((line) => signOf(line) + line.text)].join("\n");
}
