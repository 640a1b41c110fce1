import { api } from "../../api/routes";
import { useComposerState } from "../../state/drafts";
import { report } from "../../state/notices";
import { useShownState } from "../../state/shown";
import { t } from "../../ui/i18n";
import { Spinner } from "../../ui/Pending";
import { singleClick } from "../../ui/single-click";

/** The messages that have left the composer and are not in the transcript yet. */
export function Queue({ draftKey }: { draftKey: string }) {
  const { sending } = useComposerState(draftKey);
  const { queue = [], unconfirmed = [] } = useShownState() ?? {};
  if (queue.length + unconfirmed.length + sending.length === 0) return null;
  return (
    <ul className="queue" aria-label={t.queue.title} tabIndex={0}>
      {queue.map(({ id, text, delivery }) => (
        <li key={id}>
          <small>{t.queue.deliveries[delivery]}</small>
          <span className="clip">{text}</span>
        </li>
      ))}
      {unconfirmed.map(({ id, text }) => (
        <li key={id} className="unconfirmed" title={t.queue.unconfirmedHint}>
          <small>{t.queue.deliveries.unconfirmed}</small>
          <span className="clip grow">{text}</span>
          <button
            type="button"
            className="plain setting"
            onClick={singleClick(() => api.withdraw(draftKey, id).catch(report))}
          >
            {t.queue.withdraw}
          </button>
        </li>
      ))}
      {sending.map(({ messageID, text }) => (
        <li key={messageID} className="sending">
          <Spinner />
          <span className="clip">{text}</span>
        </li>
      ))}
    </ul>
  );
}
