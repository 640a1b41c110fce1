import { t } from "../i18n";

const reasons: Record<string, string | ((sentence: string) => string)> = t.undo.reasons;

/** Why an undo leaves a file as it is, in the page's language. `sentence` is the host's, and serves for an unknown code. */
export function skipReason(code: string | undefined, sentence: string): string {
  const reason = reasons[code ?? ""] ?? sentence;
  return typeof reason === "string" ? reason : reason(sentence);
}
