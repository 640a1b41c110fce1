export type Language = "en" | "zh" | "pt";

/**
 * The first of the browser's languages that the page speaks. The build also copies this function into the script that
 * preloads the catalogue, so it may use nothing outside itself.
 */
export function chooseLanguage(tags: readonly string[]): Language {
  const known = ["en", "zh", "pt"] as const;
  return tags.map((tag) => known.find((language) => tag.toLowerCase().startsWith(language))).find(Boolean) ?? "en";
}
