/** A tab needs this much to show its icon and the start of its name. */
const minTabWidth = 124;
const menuButtonWidth = 48;

/** Updates the order in which tabs were last in front or opened, the latest first. */
export function byLastUse(earlier: string[], tabs: string[], front: string): string[] {
  const opened = tabs.filter((tab) => !earlier.includes(tab)).reverse();
  return [...new Set([front, ...opened, ...earlier.filter((tab) => tabs.includes(tab))])];
}

/** The tabs that go into the menu of a bar that is `width` wide: those that were used longest ago. */
export function overflowing(lastUsed: string[], width: number): string[] {
  if (lastUsed.length * minTabWidth <= width) return [];
  return lastUsed.slice(Math.max(1, Math.floor((width - menuButtonWidth) / minTabWidth)));
}
