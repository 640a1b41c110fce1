import type { FileFacts } from "../../api/wire";

/** Why a document is broken, or not saved. */
export type Problem =
  { kind: "conflict" | "deleted" | "not-text" } | { kind: "unreadable" | "save-failed" | "needs-utf8"; reason: string };

/** Whether a file that could not be read as text has a known format, so that no encoding would help. */
export function isNoText(problem: Problem | undefined, { kind }: FileFacts): boolean {
  return problem?.kind === "not-text" && kind !== "text" && kind !== "binary";
}

/** The problem of the document with this name, for the model. `facts` are those of a file that cannot be shown. */
export function describeProblem(problem: Problem | undefined, name: string, facts?: FileFacts): string {
  const what = facts ? `It is ${facts.description}` : "";
  if (problem && "reason" in problem) return facts ? `${problem.reason}\n${what}.` : problem.reason;
  if (facts && isNoText(problem, facts)) {
    return `${what}, which Easel cannot show. Read it with a program that knows the format.`;
  }
  if (problem?.kind === "not-text") {
    return `${what && `${what}. `}It is not UTF-8 text. If it is text, call surface_open with its encoding, such as "windows-1252" (Excel in Western countries), "shift_jis" or "gb18030", and check that it reads well.`;
  }
  const event = problem?.kind === "deleted" ? "was deleted from disk" : "changed on disk while it had unsaved edits";
  return `${name} ${event}. Ask the user to choose in the page which version to keep.`;
}
