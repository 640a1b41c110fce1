import { t } from "../i18n";

const reasons: Record<string, string | ((detail: string) => string)> = t.undo.reasons;

/** Why an undo leaves a file as it is, in the page's language. `detail` is the path or the cause that it mentions. */
export function skipReason(code: string, detail = ""): string {
  const reason = reasons[code] ?? code;
  return typeof reason === "string" ? reason : reason(detail);
}
