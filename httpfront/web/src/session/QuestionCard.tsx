import { CircleHelp } from "lucide-react";
import { useId, useState } from "react";
import type { Question } from "../api/chat";
import { api } from "../api/routes";
import { words } from "../i18n";
import { report } from "../state/notices";

const t = words({
  en: { Yes: "Yes", No: "No", submit: "Submit", cancel: "Cancel" },
  zh: { Yes: "是", No: "否", submit: "提交", cancel: "取消" },
  pt: { Yes: "Sim", No: "Não", submit: "Confirmar", cancel: "Cancelar" },
});

/**
 * An extension's dialog. It covers nothing and takes no focus, so the user can read the transcript before answering,
 * and an Enter meant for the composer approves nothing.
 */
export function QuestionCard({ question: { id, kind, questions, placeholder, prefill } }: { question: Question }) {
  const { header = "", question = "", options = [] } = questions[0] ?? {};
  const titleID = useId();
  const [text, setText] = useState(prefill ?? "");
  const answer = (value: string) => api.answer(id, value).catch(report);
  const choices =
    kind === "confirm"
      ? (["Yes", "No"] as const).map((value) => ({ value, label: t[value] }))
      : (options ?? []).map(({ label }) => ({ value: label, label }));
  const Field = kind === "editor" ? "textarea" : "input";
  const typed = kind === "editor" || kind === "input";

  return (
    <section role="dialog" aria-labelledby={titleID} className="question">
      <h2 id={titleID}>
        <CircleHelp size={16} /> {header || question}
      </h2>
      {header && question !== header && <p>{question}</p>}
      <form
        onSubmit={(event) => {
          event.preventDefault();
          void answer(text);
        }}
      >
        {typed && (
          <Field
            className="field"
            aria-labelledby={titleID}
            placeholder={placeholder}
            value={text}
            onChange={(event) => setText(event.target.value)}
          />
        )}
        <div className="form-buttons">
          {choices.map(({ value, label }) => (
            <button key={value} type="button" className="button" onClick={() => answer(value)}>
              {label}
            </button>
          ))}
          {typed && (
            <button type="submit" className="button primary">
              {t.submit}
            </button>
          )}
          <button type="button" className="plain setting" onClick={() => api.dismiss(id).catch(report)}>
            {t.cancel}
          </button>
        </div>
      </form>
    </section>
  );
}
