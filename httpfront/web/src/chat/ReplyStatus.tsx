import { CircleAlert, CircleStop, MessageSquare, X } from "lucide-react";
import { useState } from "react";
import { isAbort } from "../api/failure";
import type { Message } from "../api/wire";
import { useLiveQuery } from "../state/live-query";
import { questions } from "../state/sessions";
import { useBusy, useShown, useShownState } from "../state/shown";
import { IconButton } from "../ui/IconButton";
import { t } from "../ui/i18n";
import { Spinner } from "../ui/Pending";
import "./reply-status.css";

/** Tells a user whose panel covers the conversation that Pi is working, and then how the reply ended. */
export default function ReplyStatus({ onShow }: { onShow(): void }) {
  const session = useShown();
  const busy = useBusy();
  const failure = useShownState()?.failure;
  const isAsking = useLiveQuery(questions).value?.some(({ sessionID }) => sessionID === session?.id);
  const messages = useLiveQuery(session?.transcript.messages).value?.list;
  const reply = messages?.findLast(({ info }) => info.role === "assistant");
  /** The last reply that had ended when the panel opened, or when the user dismissed this line. */
  const [known, setKnown] = useState<{ id?: string }>();
  if (messages && !known) setKnown(busy ? {} : { id: reply?.info.id });

  const isNew = known && reply && reply.info.id !== known.id;
  if (isAsking || !(busy || isNew)) return null;
  const error = failure ?? reply?.info.error;
  const isFailed = !busy && error !== undefined && !isAbort(error);

  function describe() {
    if (busy) return { icon: <Spinner />, title: t.transcript.working };
    if (isFailed) return { icon: <CircleAlert size={14} />, title: t.transcript.replyFailed, text: error.data.message };
    if (error) return { icon: <CircleStop size={14} />, title: t.transcript.stopped };
    return { icon: <MessageSquare size={14} />, title: t.panel.replied, text: startOf(reply) };
  }

  const { icon, title, text } = describe();
  return (
    <div className="reply-status" role="status" data-busy={busy} data-failed={isFailed}>
      <button type="button" className="plain grow" onClick={onShow}>
        {icon} <strong>{title}</strong> <span className="clip">{text}</span>
      </button>
      {!busy && <IconButton icon={X} label={t.common.dismiss} onClick={() => setKnown({ id: reply?.info.id })} />}
    </div>
  );
}

/** The first words, without the commonest signs of Markdown. */
function startOf(reply: Message | undefined): string {
  const said = reply?.parts.findLast((part) => part.type === "text");
  return (said?.text ?? "").slice(0, 200).replace(/^#+ |\*\*|`/gm, "");
}
