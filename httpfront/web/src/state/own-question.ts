import type { Question } from "../api/wire";
import { translated } from "../ui/explain";
import { t } from "../ui/i18n";

/** Puts a question of Easel's own in the page's language. If any part has no translation, all of it stays as it is. */
export function inPageLanguage(question: Question): Question {
  const { code = "", detail = "", reasons = [] } = question;
  const words = t.errors[code];
  if (!words || reasons.some((reason) => !t.errors[reason.code])) return question;
  // The detail may have line breaks of its own, so it is filled in after the title has been cut off.
  const [header = "", ...lines] = words.split("\n").map((line) => line.replace("{}", () => detail));
  const text = lines.join("\n") + reasons.map((reason) => translated(reason.code, reason.detail ?? "")).join("\n\n");
  return { ...question, questions: question.questions.map((ask) => ({ ...ask, header, question: text })) };
}
