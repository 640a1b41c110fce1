import { api } from "../../api/routes";
import { useComposerState } from "../../state/drafts";
import { report } from "../../state/notices";
import { useShownState } from "../../state/shown";
import { words } from "../../ui/i18n";
import { Spinner } from "../../ui/Pending";
import { singleClick } from "../../ui/single-click";

export const queueWords = words({
  en: {
    queue: "Queue",
    steer: "Steer",
    followUp: "Follow up",
    unconfirmed: "Unconfirmed",
    why: "Pi has not taken this message. An extension may still be working on it, or may have handled it.",
    withdraw: "Return to draft",
  },
  zh: {
    queue: "队列",
    steer: "引导",
    followUp: "追加",
    unconfirmed: "未确认",
    why: "Pi 尚未接收这条消息。某个扩展可能仍在处理它，或已将它处理完毕。",
    withdraw: "放回草稿",
  },
  pt: {
    queue: "Fila",
    steer: "Orientar",
    followUp: "Depois",
    unconfirmed: "Não confirmada",
    why: "O Pi não recebeu esta mensagem. Uma extensão pode ainda estar trabalhando nela, ou já tê-la tratado.",
    withdraw: "Voltar ao rascunho",
  },
});
const t = queueWords;

/** The messages that have left the composer and are not in the transcript yet. */
export function Queue({ draftKey }: { draftKey: string }) {
  const { sending } = useComposerState(draftKey);
  const { queue = [], unconfirmed = [] } = useShownState() ?? {};
  if (queue.length + unconfirmed.length + sending.length === 0) return null;
  return (
    <ul className="queue" aria-label={t.queue} tabIndex={0}>
      {queue.map(({ id, text, delivery }) => (
        <li key={id}>
          <small>{t[delivery]}</small>
          <span className="clip">{text}</span>
        </li>
      ))}
      {unconfirmed.map(({ id, text }) => (
        <li key={id} className="unconfirmed" title={t.why}>
          <small>{t.unconfirmed}</small>
          <span className="clip grow">{text}</span>
          <button
            type="button"
            className="plain setting"
            onClick={singleClick(() => api.withdraw(draftKey, id).catch(report))}
          >
            {t.withdraw}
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
