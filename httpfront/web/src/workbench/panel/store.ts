import { createStore } from "zustand";
import { shownProject } from "../files/project";
import { emptyLayout, frontTabs, type Layout, showTab } from "./layout";

export interface PanelState {
  open: boolean;
  layout: Layout;
}

const closed: PanelState = { open: false, layout: emptyLayout };

/** The side panel of the project on screen. Sessions in one folder share it, and it outlasts a reload of the page. */
export const panel = createStore(() => closed);

/** Whether an open panel takes the whole page but for the composer. */
export const maximized = createStore(() => false);

export function toggleMaximized(): void {
  maximized.setState(!(maximized.getState() && panel.getState().open));
  setOpen(true);
}

panel.subscribe(({ open }) => open || maximized.setState(false));

let storageKey: string | undefined;

shownProject.subscribe(() => {
  const directory = shownProject.getState()?.directory;
  const key = directory && `easel.panel.1:${directory}`;
  if (key === storageKey) return;
  storageKey = key;
  const stored = key && sessionStorage.getItem(key);
  panel.setState(stored ? JSON.parse(stored) : closed);
});

function update(patch: Partial<PanelState>): void {
  const state = { ...panel.getState(), ...patch };
  if (state.open === panel.getState().open && state.layout === panel.getState().layout) return;
  panel.setState(state);
  if (storageKey) sessionStorage.setItem(storageKey, JSON.stringify(state));
}

export const setOpen = (open: boolean) => update({ open });

export const arrange = (rearrange: (layout: Layout) => Layout) =>
  update({ layout: rearrange(panel.getState().layout) });

export const showDocument = (path: string) => update({ open: true, layout: showTab(panel.getState().layout, path) });

/** The documents on screen, the one last used first. */
export const visibleDocuments = ({ open, layout } = panel.getState()) => (open ? frontTabs(layout) : []);
