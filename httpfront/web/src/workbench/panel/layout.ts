/** Which documents have a tab, and where. Every function gives a new layout. */
export interface Layout {
  /** None, one, or two when the panel is split. No pane is empty. */
  panes: Pane[];
  /** The pane last used, where a new tab goes. */
  active: number;
}

export interface Pane {
  tabs: string[];
  front: string;
}

export const emptyLayout: Layout = { panes: [], active: 0 };

export const paneOf = (layout: Layout, path: string) => layout.panes.findIndex(({ tabs }) => tabs.includes(path));

/** The documents in front, the one last used first. */
export function frontTabs({ panes, active }: Layout): string[] {
  const fronts = panes.map(({ front }) => front);
  return active === 0 ? fronts : fronts.reverse();
}

/** Brings the document's tab forward, adding one if it has none. */
export function showTab(layout: Layout, path: string): Layout {
  const at = paneOf(layout, path);
  if (at < 0) return addTab(layout, path, layout.active);
  if (frontTabs(layout)[0] === path) return layout;
  return { panes: layout.panes.map((pane, index) => (index === at ? { ...pane, front: path } : pane)), active: at };
}

/** Adds a tab for the document unless it has one, and leaves in front what is there. */
export function addTabBehind(layout: Layout, path: string): Layout {
  if (paneOf(layout, path) >= 0) return layout;
  if (layout.panes.length === 0) return showTab(layout, path);
  const panes = layout.panes.map((pane, at) => (at === layout.active ? { ...pane, tabs: [...pane.tabs, path] } : pane));
  return { ...layout, panes };
}

/** Gives one document's tab to another. */
export function replaceTab(layout: Layout, path: string, next: string): Layout {
  const replaced = (tab: string) => (tab === path ? next : tab);
  const { panes, active } = closeTab(layout, next);
  return { panes: panes.map(({ tabs, front }) => ({ tabs: tabs.map(replaced), front: replaced(front) })), active };
}

export function closeTab(layout: Layout, path: string): Layout {
  const panes = layout.panes.flatMap((pane) => {
    const tabs = pane.tabs.filter((tab) => tab !== path);
    const front = pane.front === path ? (tabs[pane.tabs.indexOf(path)] ?? tabs.at(-1)) : pane.front;
    return front === undefined ? [] : [{ tabs, front }];
  });
  return { panes, active: panes.length === 2 ? layout.active : 0 };
}

/** Moves a tab to the other pane, which splits the panel, or joins it again if the tab was its pane's last. */
export function moveTab(layout: Layout, path: string): Layout {
  const from = paneOf(layout, path);
  if (from < 0) return layout;
  const rest = closeTab(layout, path);
  return addTab(rest, path, rest.panes.length < layout.panes.length ? 0 : 1 - from);
}

function addTab(layout: Layout, path: string, at: number): Layout {
  const panes = [...layout.panes];
  panes[at] = { tabs: [...(panes[at]?.tabs ?? []), path], front: path };
  return { panes, active: at };
}
