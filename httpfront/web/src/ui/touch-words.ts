/** Makes the words of a touch screen, which name no key and no mouse button. */

import type { Catalogue } from "./words/en";

type Some<Words> = {
  [Key in keyof Words]?: Words[Key] extends string | CallableFunction ? Words[Key] : Some<Words[Key]>;
};

/** What a language says differently on a touch screen. */
export type TouchWords = Some<Catalogue>;

const shortcutAtEnd = / \((Ctrl|Alt|Shift|Enter|Esc)\b[^)]*\)$/;

/** A label loses the shortcut in brackets at its end. Any other word that names a key needs a replacement. */
export function forTouch<Words>(words: Words, replacements?: Some<Words>): Words {
  if (typeof words === "string") return (replacements ?? words.replace(shortcutAtEnd, "")) as Words;
  if (typeof words !== "object" || !words || Array.isArray(words)) return (replacements ?? words) as Words;
  const entries = Object.entries(words).map(([key, word]) => [
    key,
    forTouch(word, replacements?.[key as keyof Words] as Some<unknown>),
  ]);
  return Object.fromEntries(entries);
}
