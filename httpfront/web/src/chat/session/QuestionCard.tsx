import { CircleHelp } from "lucide-react";
import { type RefCallback, useCallback, useId, useState } from "react";
import { api } from "../../api/routes";
import type { Question } from "../../api/wire";
import { report } from "../../state/notices";
import { useTypedAnswers } from "../../state/typed-answers";
import { Ansi } from "../../ui/Ansi";
import { usePhone } from "../../ui/device";
import { plainText } from "../../ui/escapes";
import { t } from "../../ui/i18n";
import { OptionList } from "./OptionList";
import "./extensions.css";

/** A few short choices stand in a row, and all others in a list. */
const maxInRow = 5;
const isLong = ({ label }: { label: string }) => label.length > 80 || label.includes("\n");

interface Props {
  question: Question;
  /** How many more questions the session has open. */
  others: number;
}

/**
 * An extension's dialog. None of its answers takes the focus, so an Enter meant for the composer approves nothing.
 */
export function QuestionCard({ question: asked, others }: Props) {
  const { id, kind, placeholder, prefill } = asked;
  const { title, question, options } = wordsOf(asked);
  const isPhone = usePhone();
  const titleID = useId();
  const text = useTypedAnswers((answers) => answers[id]) ?? prefill ?? "";
  const [endHidden, endRef] = useOutOfView();
  const answer = (value: string) => api.answer(id, value).catch(report);
  const choices =
    kind === "confirm"
      ? (["Yes", "No"] as const).map((value) => ({ value, label: t.question.answers[value] }))
      : options.map(({ label }) => ({ value: label, label }));
  const Field = kind === "editor" ? "textarea" : "input";
  const typed = kind === "editor" || kind === "input";
  const isList = kind === "select" && (isPhone || choices.length > maxInRow || choices.some(isLong));
  const choiceButtons = choices.map(({ value, label }, at) => (
    // The second click of a double click would land on the next question, unread.
    <button key={at} type="button" className="button" onClick={({ detail }) => detail < 2 && answer(value)}>
      <span>
        <WholeText text={label} />
      </span>
    </button>
  ));

  return (
    <section role="dialog" aria-labelledby={titleID} className="question">
      <div className="question-text" tabIndex={0}>
        <CircleHelp size={16} />
        <h2 id={titleID} className={title.includes("\n") ? "is-multiline" : undefined}>
          <WholeText text={title} />
        </h2>
        {question !== title && (
          <p>
            <WholeText text={question} />
          </p>
        )}
        <div ref={endRef} />
      </div>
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
            placeholder={placeholder && plainText(placeholder)}
            value={text}
            onChange={(event) => useTypedAnswers.setState({ [id]: event.target.value })}
          />
        )}
        {isList && <OptionList>{choiceButtons}</OptionList>}
        <div className="form-buttons">
          {!isList && choiceButtons}
          {typed && (
            <button type="submit" className="button primary">
              {t.question.submit}
            </button>
          )}
          <button type="button" className="plain setting" onClick={() => api.dismiss(id).catch(report)}>
            {t.common.cancel}
          </button>
          {endHidden && <small className="question-more">{t.question.scroll}</small>}
          {others > 0 && <small>{t.question.others(others)}</small>}
        </div>
      </form>
    </section>
  );
}

export function wordsOf(asked: Question) {
  const { header = "", question = "", options } = asked.questions[0] ?? {};
  return { title: header || question, question, options: options ?? [] };
}

/** Whether an element is scrolled out of view. Many browsers hide scrollbars, so half a command would pass for all of it. */
function useOutOfView(): [boolean, RefCallback<HTMLElement>] {
  const [hidden, setHidden] = useState(false);
  const ref = useCallback((element: HTMLElement) => {
    const observer = new IntersectionObserver((entries) => setHidden(!entries.at(-1)?.isIntersecting), {
      root: element.parentElement,
      rootMargin: "4px",
    });
    observer.observe(element);
    return () => observer.disconnect();
  }, []);
  return [hidden, ref];
}

/** A carriage return starts a new line here. In terminal output it overwrites the line, which could hide a command. */
function WholeText({ text }: { text: string }) {
  return <Ansi text={text.replace(/\r\n?/g, "\n")} />;
}
