import { emptyLayout, frontTabs, type Layout, showTab } from "./layout";
import { shownProject } from "./project";
import { Store } from "./store";

export interface PanelState {
  open: boolean;
  layout: Layout;
}

const closed: PanelState = { open: false, layout: emptyLayout };

/** The side panel of the project on screen. Sessions in one folder share it, and it outlasts a reload of the page. */
export const panel = new Store(closed);

/** Set while quick open is up; with `newName` it asks for the name of a new file. */
export const quickOpen = new Store<{ newName?: string } | null>(null);

let storageKey: string | undefined;

shownProject.subscribe(() => {
  const directory = shownProject.get()?.directory;
  const key = directory && `easel.panel.1:${directory}`;
  if (key === storageKey) return;
  storageKey = key;
  const stored = key && sessionStorage.getItem(key);
  panel.set(stored ? JSON.parse(stored) : closed);
});

function update(change: Partial<PanelState>): void {
  const state = { ...panel.get(), ...change };
  if (state.open === panel.get().open && state.layout === panel.get().layout) return;
  panel.set(state);
  if (storageKey) sessionStorage.setItem(storageKey, JSON.stringify(state));
}

export const setOpen = (open: boolean) => update({ open });

export const arrange = (change: (layout: Layout) => Layout) => update({ layout: change(panel.get().layout) });

export const showDocument = (path: string) => update({ open: true, layout: showTab(panel.get().layout, path) });

/** The documents on screen, the one last used first. */
export const visibleDocuments = ({ open, layout } = panel.get()) => (open ? frontTabs(layout) : []);
