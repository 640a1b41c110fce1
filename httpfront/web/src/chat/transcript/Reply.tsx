import { CircleAlert, CircleStop, Scissors } from "lucide-react";
import { lazy, Suspense } from "react";
import { isAbort } from "../../api/failure";
import type { MessageInfo } from "../../api/wire";
import { CopyButton } from "../../ui/CopyButton";
import { formatUsage } from "../../ui/format";
import { t } from "../../ui/i18n";
import { Content } from "./Content";
import { wholeText } from "./deferred";
import { Mark } from "./Mark";
import { Quotable } from "./Quotable";
import type { ReplyRow } from "./rows";
import { Steps } from "./Steps";

const Advice = lazy(() => import("./Advice"));

interface Props {
  row: ReplyRow;
  /** Pi is adding to it. */
  live: boolean;
  isLast: boolean;
}

export function Reply({ row: { key, steps, said, end }, live, isLast }: Props) {
  return (
    <>
      <article className="reply" data-role="assistant">
        {steps.length > 0 && <Steps id={key} steps={steps} live={live && !said && !end} />}
        {said?.type === "file" && <Content part={said} />}
        {said?.type === "text" && (
          <Quotable part={said}>
            <Content part={said} />
          </Quotable>
        )}
        {end && <Ending info={end.info} isLatest={isLast && !live} />}
      </article>
      {end && (said || end.tokens > 0) && (
        <div className="row-foot">
          {said?.type === "text" && <CopyButton text={() => wholeText(said)} />}
          <small className="clip">
            {end.info.modelID}
            {end.tokens > 0 && ` · ${formatUsage(end.tokens, end.cost)}`}
          </small>
        </div>
      )}
    </>
  );
}

function Ending({ info: { error, finish }, isLatest }: { info: MessageInfo; isLatest: boolean }) {
  if (!error)
    return (
      finish === "length" && (
        <Mark icon={Scissors} tone="warning">
          {t.transcript.replyCut}
        </Mark>
      )
    );
  if (isAbort(error)) return <Mark icon={CircleStop}>{t.transcript.stopped}</Mark>;
  return (
    <>
      <Mark icon={CircleAlert} tone="danger">
        <strong>{t.transcript.replyFailed}</strong> {error.data.message}
      </Mark>
      <Suspense>{isLatest && error.data.cause && <Advice cause={error.data.cause} />}</Suspense>
    </>
  );
}
