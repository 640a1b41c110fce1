/** A tab needs this much to show its icon and the start of its name. */
const minTabWidth = 124;
const menuButtonWidth = 48;

/** The tabs from `start` up to `end` are in the bar, and the others in its menu. */
export interface TabWindow {
  start: number;
  end: number;
}

/** Moves no further from `start` than is needed to show the tab in front, so that a click on a tab moves none. */
export function fitTabs({
  count,
  front,
  width,
  start,
}: Record<"count" | "front" | "width" | "start", number>): TabWindow {
  if (count * minTabWidth <= width) return { start: 0, end: count };
  const fitting = Math.max(1, Math.floor((width - menuButtonWidth) / minTabWidth));
  const first = Math.min(Math.max(start, front - fitting + 1), front, count - fitting);
  return { start: first, end: first + fitting };
}
