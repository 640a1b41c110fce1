import { Eraser } from "lucide-react";
import { t } from "../../ui/i18n";
import { Tool } from "../kit/Tools";
import { problemText } from "./describe";
import type { Preview } from "./preview";
import type { Problem } from "./protocol";

export interface ProblemActions {
  /** Puts it in the chip, for the user's next message. */
  select(problem: Problem): void;
  /** Sends it in a message of its own. */
  send(problem: Problem): Promise<void>;
}

interface Props {
  preview: Preview;
  problems: Problem[];
  actions: ProblemActions;
}

/** The newest is last, so that a new one does not move a button from under the pointer. */
export function ProblemList({ preview, problems, actions }: Props) {
  return (
    <section className="preview-problems" aria-label={t.preview.problems(problems.length)}>
      <header>
        {t.preview.problems(problems.length)}
        <Tool icon={Eraser} label={t.preview.clear} onClick={() => preview.tell("clearProblems")} />
      </header>
      <ul>
        {problems.map((problem) => (
          <li key={problem.text}>
            <button
              type="button"
              className="preview-problem"
              title={t.preview.selectProblem}
              onClick={() => actions.select(problem)}
            >
              {problem.count > 1 && <b>{problem.count}× </b>}
              {problemText(preview, problem)}
            </button>
            <button type="button" className="button" onClick={() => actions.send(problem)}>
              {t.preview.send}
            </button>
          </li>
        ))}
      </ul>
    </section>
  );
}
