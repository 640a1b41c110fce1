import { ArrowLeft, CircleHelp } from "lucide-react";
import { useEffect, useRef, useState } from "react";
import type { Question, Session } from "../../api/wire";
import { useBackCloses } from "../../state/back";
import { Banner } from "../../ui/Banner";
import { useHasDialog } from "../../ui/Dialog";
import { usePhone } from "../../ui/device";
import { plainText } from "../../ui/escapes";
import { t } from "../../ui/i18n";
import { usePanel } from "../../workbench";
import { QuestionCard, wordsOf } from "./QuestionCard";
import { ScreenCard } from "./ScreenCard";
import { titleOf } from "./title";
import "./asking.css";

interface Props {
  question: Question;
  session: Session;
  /** How many more questions the session has open. */
  others: number;
}

/**
 * A question or a screen, above the composer. On a phone it takes the whole screen, and folds into a line while the user
 * looks at the conversation. It arrives folded if the user is writing, or is in the panel or a dialog.
 */
export default function Asking({ question, session, others }: Props) {
  const isPhone = usePhone();
  const panel = usePanel();
  const hasDialog = useHasDialog();
  const [isFolded, setFolded] = useState(() => !followsAnother() && (panel.open || hasDialog || isWriting()));
  const fillsScreen = isPhone && !isFolded;
  const frame = useRef<HTMLDivElement>(null);
  useBackCloses(fillsScreen, () => setFolded(true));

  // This also puts away the on-screen keyboard.
  useEffect(() => {
    if (fillsScreen && !frame.current?.contains(document.activeElement)) frame.current?.focus();
  }, [fillsScreen]);

  function showConversation() {
    setFolded(true);
    panel.setOpen(false);
  }

  const isScreen = question.kind === "custom";
  if (isPhone && isFolded) {
    return (
      <div className="folded-question">
        <Banner icon={CircleHelp} action={{ label: t.question.answer, run: () => setFolded(false) }}>
          <span className="clip strong">{plainText(wordsOf(question).title) || t.question.waiting}</span>
        </Banner>
      </div>
    );
  }
  return (
    <div ref={frame} className="asking" tabIndex={isPhone ? -1 : undefined}>
      {isPhone && (
        <div className="bar">
          <button type="button" className="plain setting" onClick={showConversation}>
            <ArrowLeft size={16} /> {t.common.conversation}
          </button>
          <small className="clip">{titleOf(session)}</small>
        </div>
      )}
      {isScreen ? (
        <ScreenCard question={question} session={session} />
      ) : (
        <QuestionCard question={question} others={others} />
      )}
    </div>
  );
}

/** Whether another question fills the screen, which this one is about to replace. */
const followsAnother = () => document.querySelector("[data-phone] .asking") !== null;

function isWriting(): boolean {
  const field = document.activeElement;
  return (field instanceof HTMLTextAreaElement || field instanceof HTMLInputElement) && field.value !== "";
}
