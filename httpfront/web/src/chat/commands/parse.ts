/** The composer runs a `!command` and Pi's built-in commands itself. Pi would send either to the model as text. */

/** The built-in commands that work in the page. */
export const pageCommands = [
  "new",
  "model",
  "thinking",
  "compact",
  "tree",
  "fork",
  "clone",
  "name",
  "resume",
  "session",
  "copy",
  "export",
  "reload",
  "login",
  "logout",
  "trust",
] as const;

export type PageCommand = (typeof pageCommands)[number];

/** The built-in commands that only Pi's terminal has. */
export const terminalCommands = ["settings", "scoped-models", "import", "share", "bug", "changelog", "hotkeys", "quit"];

const known = new Set(["!", "!!", ...pageCommands, ...terminalCommands, "debug", "arminsayshi", "dementedelves"]);

export interface TypedCommand {
  /** `!`, `!!`, or a built-in command's name. */
  name: string;
  argument: string;
}

export function parseCommand(text: string): TypedCommand | undefined {
  const [, shell, builtIn, rest = ""] = /^(?:(!!?)|\/([\w-]+)(?!\S))(.*)$/s.exec(text.trim()) ?? [];
  const name = shell ?? builtIn;
  return name && known.has(name) ? { name, argument: rest.trim() } : undefined;
}
