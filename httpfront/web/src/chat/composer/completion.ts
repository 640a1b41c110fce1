/** The `/command` or `@file` that the caret is at the end of. */
export interface Trigger {
  sign: "/" | "@";
  query: string;
  start: number;
  end: number;
}

const longestQuery = 200;

export function triggerAt(text: string, caret: number): Trigger | undefined {
  const word =
    text
      .slice(Math.max(0, caret - longestQuery), caret)
      .split(/\s/)
      .at(-1) ?? "";
  const start = caret - word.length;
  const sign = word[0];
  if (sign === "@" || (sign === "/" && start === 0)) return { sign, query: word.slice(1), start, end: caret };
  return undefined;
}

/**
 * Whether Enter takes a suggestion that the user has not moved to. Files are matched loosely, and a word such as
 * `@types/node` need not mean a file at all, so the word must start the file's path or its name, or a word in the name.
 */
export function enterCompletes({ sign, query }: Trigger, suggestion: string): boolean {
  if (sign === "/") return true;
  const path = suggestion.toLowerCase();
  const name = path.slice(path.lastIndexOf("/") + 1);
  return [path, name, ...name.split(/[ _-]/)].some((part) => part.startsWith(query.toLowerCase()));
}

/** The text with the trigger completed, and where the caret goes. A path goes without its `@`, which Pi's tools would take for part of the name. */
export function complete(text: string, { sign, start, end }: Trigger, choice: string): { text: string; caret: number } {
  const head = `${text.slice(0, start)}${sign === "/" ? sign : ""}${/\s/.test(choice) ? `"${choice}"` : choice} `;
  return { text: head + text.slice(end).replace(/^ /, ""), caret: head.length };
}
