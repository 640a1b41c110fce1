import { lazy } from "react";
import { api } from "../../api/routes";
import { nameOf, type TextWithFiles, withoutFileLines } from "../../state/attached-files";
import { useComposerState } from "../../state/drafts";
import { report } from "../../state/notices";
import { useShownState } from "../../state/shown";
import { Fallback } from "../../ui/Fallback";
import { t } from "../../ui/i18n";
import { Spinner } from "../../ui/Pending";
import { singleClick } from "../../ui/single-click";
import type { ImageInQueue } from "./QueuedImages";

const QueuedImages = lazy(() => import("./QueuedImages"));

/** The messages that have left the composer and are not in the transcript yet. */
export function Queue({ draftKey }: { draftKey: string }) {
  const { sending } = useComposerState(draftKey);
  const { queue = [], unconfirmed = [] } = useShownState() ?? {};
  if (queue.length + unconfirmed.length + sending.length === 0) return null;
  return (
    <ul className="queue" aria-label={t.queue.title} tabIndex={0}>
      {queue.map(({ id, text, delivery, images }) => (
        <li key={id}>
          <small>{t.queue.deliveries[delivery]}</small>
          <Summary {...withoutFileLines(text)} session={draftKey} images={images} />
        </li>
      ))}
      {unconfirmed.map(({ id, text, images }) => (
        <li key={id} className="unconfirmed" title={t.queue.unconfirmedHint}>
          <small>{t.queue.deliveries.unconfirmed}</small>
          <Summary {...withoutFileLines(text)} session={draftKey} images={images} />
          <button
            type="button"
            className="plain setting"
            onClick={singleClick(() => api.withdraw(draftKey, id).catch(report))}
          >
            {t.queue.withdraw}
          </button>
        </li>
      ))}
      {sending.map(({ messageID, text, files, images }) => (
        <li key={messageID} className="sending">
          <Spinner />
          <Summary text={text} files={files} session={draftKey} images={images} />
        </li>
      ))}
    </ul>
  );
}

function Summary({ text, files = [], session, images }: TextWithFiles & { session: string; images?: ImageInQueue[] }) {
  return (
    <>
      <Fallback to={null}>{images?.[0] && <QueuedImages session={session} images={images} />}</Fallback>
      <span className="clip grow">{[text, ...files.map(nameOf)].filter(Boolean).join(" · ")}</span>
    </>
  );
}
