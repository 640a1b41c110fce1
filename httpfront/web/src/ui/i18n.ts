/** The languages of the page. Each module keeps its own words beside it. */
export type Language = "en" | "zh" | "pt";

const languages: readonly Language[] = ["en", "zh", "pt"];

/** The first of the browser's languages that the page speaks. */
export const language: Language =
  navigator.languages.map((tag) => languages.find((known) => tag.toLowerCase().startsWith(known))).find(Boolean) ??
  "en";

/** Picks a module's words. The types hold every translation to the English keys. */
export function words<T>(translations: { en: T; zh: NoInfer<T>; pt: NoInfer<T> }): T {
  return translations[language];
}
