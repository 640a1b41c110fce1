/** Why a document is broken, or not saved. */
export type Problem =
  { kind: "conflict" | "deleted" | "not-utf8" } | { kind: "unreadable" | "save-failed"; reason: string };

/** The problem of the document with this name, for the model. */
export function describeProblem(problem: Problem | undefined, name: string): string {
  if (problem && "reason" in problem) return problem.reason;
  if (problem?.kind === "not-utf8") {
    return 'it is not UTF-8 text. If it is text, call surface_open with its encoding, such as "windows-1252" (Excel in Western countries), "shift_jis" or "gb18030", and check that it reads well.';
  }
  const event = problem?.kind === "deleted" ? "was deleted from disk" : "changed on disk while it had unsaved edits";
  return `${name} ${event}. Ask the user to choose in the page which version to keep.`;
}
