// biome-ignore-all lint/suspicious/noControlCharactersInRegex: these are terminal controls

/** One escape sequence or control character. A sequence may lack its end, since long lines are cut short. */
const control = new RegExp(
  [
    /\x1b[\]P^_X][^\x07\x1b\n]*(?:\x07|\x1b\\)?/, // a link, title, image or marker
    /\x1b\[[0-?]*[ -/]*[@-~]?/, // a style, cursor movement or erasure
    /\x1b[ -/]*[0-~]?/, // a character set, or a saved cursor
    /[\x00-\x08\x0b\x0c\x0e-\x1f\x7f]/, // a bell, a backspace; not a tab or a line's end
  ]
    .map(({ source }) => source)
    .join("|"),
  "g",
);
const style = /^\x1b\[[\d;]*m$/;

/** Removes every terminal control except those that set colours and styles. */
export function keepStyles(text: string): string {
  return text.replace(control, (sequence) => (style.test(sequence) ? sequence : ""));
}

/** Removes every terminal control. */
export function plainText(text: string): string {
  return text.replace(control, "");
}

/** Moves the styles within a word to its end, so that the word is one run. */
export function joinStyles(word: string): string {
  return plainText(word) + (word.match(control) ?? []).join("");
}
