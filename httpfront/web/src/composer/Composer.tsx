import { ArrowUp, Square } from "lucide-react";
import { useEffect } from "react";
import type { Delivery } from "../api/chat";
import { words } from "../i18n";
import { stop } from "../session/actions";
import { type Draft, editDraft, isBlank, openDesk, useDesk } from "../state/drafts";
import { report } from "../state/notices";
import { useBusy, useShownState } from "../state/shown";
import { SelectionChip } from "../surface";
import { IconButton } from "../ui/IconButton";
import { Spinner } from "../ui/Pending";
import { AttachButton, Attachments, attach } from "./Attachments";
import { ContextMeter } from "./ContextMeter";
import { Editor } from "./Editor";
import { ModelPickers } from "./models";
import { sessionOf, submit } from "./submit";
import "./composer.css";

const t = words({
  en: {
    idle: "Ask Pi. / for commands, @ for files",
    busy: "Enter steers Pi, Alt+Enter follows up",
    send: "Send",
    stop: "Stop",
    queue: "Queue",
    steer: "Steer",
    followUp: "Follow up",
  },
  zh: {
    idle: "向 Pi 提问。/ 命令，@ 文件",
    busy: "Enter 引导 Pi，Alt+Enter 追加",
    send: "发送",
    stop: "停止",
    queue: "队列",
    steer: "引导",
    followUp: "追加",
  },
  pt: {
    idle: "Peça ao Pi. / para comandos, @ para arquivos",
    busy: "Enter orienta o Pi, Alt+Enter deixa para depois",
    send: "Enviar",
    stop: "Parar",
    queue: "Fila",
    steer: "Orientar",
    followUp: "Depois",
  },
});

/** `desk` is the session's id, or `noSession`. */
export function Composer({ desk }: { desk: string }) {
  const { draft, sending } = useDesk(desk);
  const busy = useBusy();
  useEffect(() => void openDesk(desk), [desk]);

  const blank = isBlank(draft);
  const send = (delivery: Delivery) => blank || submit(desk, delivery).catch(report);
  const halt = () => busy && stop(desk).catch(report);

  return (
    <>
      <Queue sending={sending} />
      <div className="composer">
        <SelectionChip />
        <Attachments desk={desk} images={draft.images} />
        <Editor
          desk={desk}
          text={draft.text}
          placeholder={busy ? t.busy : t.idle}
          onChange={(text) => editDraft(desk, { text })}
          onSubmit={send}
          onEscape={halt}
          onFiles={(files) => attach(desk, files)}
        />
        <div className="composer-tools">
          <AttachButton desk={desk} />
          <ModelPickers target={() => sessionOf(desk)} />
          <span className="grow" />
          <ContextMeter />
          {busy && !blank && (
            <button
              type="button"
              className="plain setting follow-up"
              title="Alt+Enter"
              onClick={() => send("followUp")}
            >
              {t.followUp}
            </button>
          )}
          {busy && <IconButton icon={Square} label={t.stop} className="round stop" onClick={halt} />}
          <IconButton
            icon={ArrowUp}
            label={t.send}
            className="round send"
            disabled={blank}
            onClick={() => send("steer")}
          />
        </div>
      </div>
    </>
  );
}

function Queue({ sending }: { sending: Draft[] }) {
  const queue = useShownState()?.queue ?? [];
  if (queue.length + sending.length === 0) return null;
  return (
    <ul className="queue" aria-label={t.queue} tabIndex={0}>
      {queue.map(({ id, text, delivery }) => (
        <li key={id}>
          <small>{t[delivery]}</small>
          <span className="clip">{text}</span>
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
