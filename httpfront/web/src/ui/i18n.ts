import { isTouchScreen } from "./device";
import { chooseLanguage, chosenLanguage } from "./language";
import { forTouch } from "./touch-words";
import type { Catalogue } from "./words/en";

export const language = chooseLanguage([chosenLanguage(), ...navigator.languages]);

const catalogues = {
  en: () => import("./words/en"),
  zh: () => import("./words/zh"),
  pt: () => import("./words/pt"),
};

const touchWords = {
  en: () => import("./words/touch/en"),
  zh: () => import("./words/touch/zh"),
  pt: () => import("./words/touch/pt"),
};

const [words, touch] = await Promise.all([catalogues[language](), isTouchScreen && touchWords[language]()]);

/**
 * The page's words, in its language. Modules that import this wait for it, so they can use it as they load. A catalogue
 * may import only types and its own parts, since a chunk that it waited for could be waiting here.
 */
export const t: Catalogue = touch ? forTouch<Catalogue>(words.default, touch.default) : words.default;
