import { create } from "zustand";

export const views = ["recent", "projects", "archived"] as const;
type View = (typeof views)[number];

const storageKey = "easel.sidebar-view.1";

/** The list of sessions that the sidebar shows. */
export const useView = create<View>(() => (localStorage.getItem(storageKey) === "projects" ? "projects" : "recent"));

/** What the search field has. Its results take the place of the lists. */
export const useSearchText = create<string>(() => "");

export const searchID = "search";

/** The browser remembers the choice, but for the archive, where nobody wants to start. */
export function showView(view: View): void {
  if (view !== "archived") localStorage.setItem(storageKey, view);
  useView.setState(view, true);
  useSearchText.setState("", true);
}
