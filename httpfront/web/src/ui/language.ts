export type Language = "en" | "zh" | "pt";

/** Where the browser keeps the language that the user has chosen in the settings. */
export const languageKey = "easel.language.1";

/**
 * The first of these languages that the page speaks. The build also copies this function into the script that preloads
 * the catalogue, so it may use nothing outside itself.
 */
export function chooseLanguage(tags: readonly (string | null)[]): Language {
  const known = ["en", "zh", "pt"] as const;
  return tags.map((tag) => known.find((language) => tag?.toLowerCase().startsWith(language))).find(Boolean) ?? "en";
}

/** It is empty while the page follows the browser's languages. */
export function chosenLanguage(): string {
  return globalThis.localStorage?.getItem(languageKey) ?? "";
}

/** Modules take their words as they load, so the page is loaded again. */
export function setLanguage(tag: string): void {
  localStorage.setItem(languageKey, tag);
  location.reload();
}
