/** What the extension itself asks and tells the user. The page has each code in its other languages, in ui/words. */
import type { ExtensionContext, ExtensionUIDialogOptions } from "@earendil-works/pi-coding-agent";
import type { Link } from "./link.ts";
import type { Question, Target } from "./protocol.ts";

export const NEEDS_TERMINAL = "This needs a real terminal. Resume the session in Pi to use it.";

const english = {
  "allow-write": (file: string) => `Let the agent change ${file}?`,
  "allow-cells": () => "Let the agent run notebook cells?",
  "allow-steps": () => "Let the agent use the app in a browser?",
  "untrusted-cells": () => "This project is not trusted, and its notebooks can run any code.",
  "untrusted-steps": () => "This project is not trusted, and its app can do anything that its server allows.",
  "project-program": (program: string) =>
    `${program} came with this project, and can run any code. Yes allows it from now on.`,
  "guards-unreachable": () => "Easel cannot ask the guards of this Pi's other extensions.",
  "tool-rewritten": (tool: string) => `An extension changes what Pi's ${tool} tool does, as a sandbox would.`,
  "tool-replaced": (tool: string) => `An extension has replaced Pi's ${tool} tool, as a sandbox would.`,
  "direct-write": () => "Easel would write the file directly on this computer.",
  "direct-cells": (code: string) => `The cells would run directly on this computer:\n\n${code}`,
  "direct-steps": (code: string) => `The steps would run directly on this computer:\n\n${code}`,
  "screen-needs-terminal": () => `An extension tried to show a screen. ${NEEDS_TERMINAL}`,
  "images-left-out": () =>
    "The conversation has more images than this model takes in one request, so it does not see the oldest. They stay in the session.",
  "not-resumed": (reason: string) => `Easel: not resumed, because ${reason}.`,
  "module-refused": (reason: string) => `Easel: ${reason}`,
};

export interface Sentence {
  code: keyof typeof english;
  detail?: string;
}

export const inEnglish = ({ code, detail = "" }: Sentence): string => english[code](detail);

/** Pi ignores `wording`. Easel's wrappers of `ui.confirm` pass it on to the page. */
export type OwnDialogOptions = ExtensionUIDialogOptions & { wording?: Pick<Question, "code" | "detail" | "reasons"> };

/** Asks a question of Easel's own: in English at the terminal, and in the page in its language. */
export function confirm(
  { ui }: ExtensionContext,
  title: Sentence,
  reasons: Sentence[],
  signal: AbortSignal | undefined,
): Promise<boolean> {
  const options: OwnDialogOptions = { signal, wording: { ...title, reasons } };
  return ui.confirm(inEnglish(title), reasons.map(inEnglish).join("\n\n"), options);
}

/** Warns at the terminal. A worker has none, so its warning goes to the page. */
export function warn({ ui }: ExtensionContext, link: Link, target: Target, sentence: Sentence): void {
  const message = inEnglish(sentence);
  if (link.parent) link.notify("ui/notify", { ...target, level: "warning", message, ...sentence });
  else ui.notify(message, "warning");
}
