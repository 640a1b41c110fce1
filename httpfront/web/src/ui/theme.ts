import { create } from "zustand";

export type Theme = "system" | "light" | "dark";

const storageKey = "easel.theme.1";
const systemIsDark = matchMedia("(prefers-color-scheme: dark)");

function readTheme(): { theme: Theme; dark: boolean } {
  const stored = localStorage.getItem(storageKey);
  const theme = stored === "light" || stored === "dark" ? stored : "system";
  return { theme, dark: theme === "system" ? systemIsDark.matches : theme === "dark" };
}

/** The theme that the user has chosen in this browser, and whether the page is dark as a result. */
export const useTheme = create(readTheme);

export function setTheme(theme: Theme): void {
  localStorage.setItem(storageKey, theme);
  applyTheme();
}

/** The colours change before the store does, so that its subscribers read the new ones. */
function applyTheme(): void {
  const current = readTheme();
  document.documentElement.dataset.theme = current.theme;
  useTheme.setState(current);
}

/** Applies the theme, and follows the system and the browser's other tabs. Call once. */
export function startTheme(): void {
  applyTheme();
  systemIsDark.addEventListener("change", applyTheme);
  addEventListener("storage", ({ key }) => key === storageKey && applyTheme());
}
