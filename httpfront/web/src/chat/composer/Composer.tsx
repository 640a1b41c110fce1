import { ArrowUp, Square } from "lucide-react";
import { useEffect, useState } from "react";
import type { Delivery } from "../../api/wire";
import { editDraft, isBlank, refreshDraft, useComposerState } from "../../state/drafts";
import { report } from "../../state/notices";
import { useBusy, useShownState } from "../../state/shown";
import { IconButton } from "../../ui/IconButton";
import { t } from "../../ui/i18n";
import { Notes, SelectionChip } from "../../workbench";
import { stop } from "../session/actions";
import { AttachButton, Attachments } from "./Attachments";
import { attach, filesIn } from "./attaching";
import { ContextMeter } from "./ContextMeter";
import { sessionOf } from "./draft-session";
import { Editor } from "./Editor";
import { offerIfLong } from "./LongPaste";
import { ModelPickers } from "./models";
import { submit } from "./submit";
import { useWarmStartForModel, warmStart } from "./warm-start";
import "./composer.css";

/** `draftKey` is the session's id, or `noSession`. */
export function Composer({ draftKey }: { draftKey: string }) {
  const { draft, sending } = useComposerState(draftKey);
  const busy = useBusy();
  const held = useSlowSend(sending[0]?.messageID);
  // Another Stop would end a stuck worker's process, which only Force stop may do.
  const stoppable = useShownState()?.stuck !== "worker" && (busy || held);
  useEffect(() => void refreshDraft(draftKey), [draftKey]);
  useWarmStartForModel(draftKey);

  const blank = isBlank(draft);
  const send = (delivery: Delivery) => blank || submit(draftKey, delivery).catch(report);
  const stopIfBusy = () => stoppable && stop(draftKey).catch(report);

  function type(text: string) {
    editDraft(draftKey, { text });
    if (text.trim()) void warmStart(draftKey);
  }

  function paste(clipboard: DataTransfer) {
    offerIfLong(clipboard.getData("text/plain"));
    // Office programs put a picture of the copied text beside it.
    if (!clipboard.types.includes("text/rtf")) void attach(draftKey, filesIn(clipboard));
  }

  return (
    <div className="composer">
      <Notes session={draftKey} />
      <SelectionChip />
      <Attachments draftKey={draftKey} draft={draft} />
      <Editor
        draftKey={draftKey}
        text={draft.text}
        placeholder={busy ? t.composer.busy : t.composer.idle}
        onChange={type}
        onSubmit={send}
        onEscape={stopIfBusy}
        onPaste={paste}
      />
      <div className="composer-tools">
        <AttachButton draftKey={draftKey} />
        <ModelPickers target={() => sessionOf(draftKey)} />
        <span className="grow" />
        <ContextMeter />
        {busy && !blank && (
          <button
            type="button"
            className="plain setting follow-up"
            title={t.composer.followUpHint}
            onClick={() => send("followUp")}
          >
            {t.queue.deliveries.followUp}
          </button>
        )}
        {stoppable && <IconButton icon={Square} label={t.composer.stop} className="round stop" onClick={stopIfBusy} />}
        <IconButton
          icon={ArrowUp}
          label={t.composer.send}
          className="round send"
          disabled={blank}
          onClick={() => send("steer")}
        />
      </div>
    </div>
  );
}

const slowSendMs = 1000;

/** Whether a send has gone unanswered for a while, as when an extension holds the prompt. */
function useSlowSend(messageID: string | undefined): boolean {
  const [slow, setSlow] = useState<string>();
  useEffect(() => {
    const timer = setTimeout(() => setSlow(messageID), slowSendMs);
    return () => clearTimeout(timer);
  }, [messageID]);
  return messageID !== undefined && slow === messageID;
}
