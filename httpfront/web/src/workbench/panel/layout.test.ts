import { expect, test } from "vitest";
import { closeTab, emptyLayout, frontTabs, moveTab, showTab } from "./layout";

const withTabs = (...paths) => paths.reduce(showTab, emptyLayout);

test("closing the front tab shows its neighbour", () => {
  const layout = showTab(withTabs("a", "b", "c"), "b");
  expect(frontTabs(closeTab(layout, "b"))).toEqual(["c"]);
  expect(frontTabs(closeTab(closeTab(layout, "b"), "c"))).toEqual(["a"]);
});

test("moving a tab splits the panel, and moving a pane's last tab joins it", () => {
  const split = moveTab(withTabs("a", "b"), "b");
  expect(frontTabs(split)).toEqual(["b", "a"]);
  expect(frontTabs(showTab(split, "a"))).toEqual(["a", "b"]);
  expect(moveTab(split, "a")).toEqual({ panes: [{ tabs: ["b", "a"], front: "a" }], active: 0 });
});

test("whatever is done, each open file has one tab and no pane is empty", () => {
  let seed = 7;
  const pick = (items) => {
    seed = (seed * 48271) % 2147483647;
    return items[seed % items.length];
  };
  const open = new Set();
  let layout = emptyLayout;
  for (let step = 0; step < 2000; step++) {
    const [action, path] = [pick([showTab, closeTab, moveTab]), pick(["a", "b", "c", "d"])];
    layout = action(layout, path);
    if (action === showTab) open.add(path);
    if (action === closeTab) open.delete(path);
    expect(layout.panes.flatMap(({ tabs }) => tabs).sort()).toEqual([...open].sort());
    expect(layout.panes.every(({ tabs, front }) => tabs.includes(front))).toBe(true);
    expect(layout.panes.length).toBeLessThanOrEqual(2);
    expect(layout.active).toBeLessThan(Math.max(layout.panes.length, 1));
  }
});
