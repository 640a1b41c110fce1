import { diffArrays } from "diff";
import type { EditTexts } from "./edit-store";

/** Lines `start` up to `end` of a text become `lines`. */
interface Replacement {
  start: number;
  end: number;
  lines: string[];
}

/** Comparing takes time with the square of the lines that differ, and the page waits meanwhile. */
const compareMs = 2000;

/** Takes an edit out of the current text and keeps all later changes. Gives undefined if they touch the same lines. */
export function revertEdit({ before, after }: EditTexts, current: string): string | undefined {
  if (current === after) return before;
  const base = linesOf(after);
  const undo = replacements(base, linesOf(before));
  const later = undo && replacements(base, linesOf(current));
  if (!undo || !later) return undefined;

  const parts: string[][] = [];
  let previous: Replacement | undefined;
  for (const next of [...undo, ...later].sort((a, b) => a.start - b.start || a.end - b.end)) {
    // Two insertions at one place have no order.
    if (previous && (next.start < previous.end || next.end === previous.start)) return undefined;
    parts.push(base.slice(previous?.end, next.start), next.lines);
    previous = next;
  }
  const reverted = [...parts, base.slice(previous?.end)].flat().join("\n");
  // Changes to different lines can still break JSON together, as with the comma after a list's last item.
  return isJSON(current) && !isJSON(reverted) ? undefined : reverted;
}

const linesOf = (text: string) => text.split("\n");

function replacements(from: string[], to: string[]): Replacement[] | undefined {
  const changes = diffArrays(from, to, { timeout: compareMs });
  if (!changes) return undefined;
  const found: Replacement[] = [];
  let at = 0;
  for (const { added, removed, value } of changes) {
    const start = at;
    if (!added) at += value.length;
    if (!added && !removed) continue;
    const last = found.at(-1);
    const lines = added ? value : [];
    if (last?.end === start) Object.assign(last, { end: at, lines: last.lines.concat(lines) });
    else found.push({ start, end: at, lines });
  }
  return found;
}

function isJSON(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}
