import { BookOpen, GitFork, Undo2 } from "lucide-react";
import { memo } from "react";
import type { Message, MessageInfo } from "../../api/wire";
import { withoutFileLines } from "../../state/attached-files";
import { report } from "../../state/notices";
import { isSubagents } from "../../state/sessions";
import { useBusy, useShownInfo } from "../../state/shown";
import { CopyButton } from "../../ui/CopyButton";
import { formatTime } from "../../ui/format";
import { IconButton } from "../../ui/IconButton";
import { t } from "../../ui/i18n";
import { Markdown } from "../../ui/markdown/Markdown";
import { singleClick } from "../../ui/single-click";
import { MentionText } from "../../workbench";
import { FileChip } from "../FileChip";
import { fork, promptText } from "../session/actions";
import { revert } from "../session/revert";
import { Image } from "./Content";
import { LongText } from "./deferred";
import { Fold } from "./Fold";
import { splitSkill } from "./stored-prompt";

export const Prompt = memo(function Prompt({ message }: { message: Message }) {
  const { info, parts } = message;
  const busy = useBusy();
  const canContinue = !isSubagents(useShownInfo());
  const texts = parts.flatMap((part) => (part.type === "text" && part.text ? part : []));
  return (
    <div className="prompt">
      <article className="prompt-bubble" data-role="user">
        {texts.map((part) => (
          <LongText key={part.id} part={part}>
            {(stored) => <PromptText stored={stored} info={info} />}
          </LongText>
        ))}
        <div className="thumbnails">
          {parts.map((part) => part.type === "file" && <Image key={part.id} part={part} />)}
        </div>
      </article>
      {info.selectionDropped && (
        <small className="prompt-dropped">
          {t.transcript.selectionDropped[info.selectionDropped] ?? t.queue.selectionDropped}
        </small>
      )}
      <div className="row-foot">
        <small>{formatTime(info.time.created)}</small>
        <CopyButton text={() => promptText(message)} />
        {canContinue && (
          <>
            <IconButton
              icon={Undo2}
              label={t.transcript.revert}
              disabled={busy}
              onClick={singleClick(() => revert(message).catch(report))}
            />
            <IconButton
              icon={GitFork}
              label={t.transcript.fork}
              onClick={singleClick(() => fork(info.sessionID, message).catch(report))}
            />
          </>
        )}
      </div>
    </div>
  );
});

function PromptText({ stored, info }: { stored: string; info: MessageInfo }) {
  const { skill, text: withFiles } = splitSkill(stored);
  const { text, files } = withoutFileLines(withFiles);
  return (
    <>
      {skill && (
        <Fold
          id={info.id}
          summary={
            <>
              <BookOpen size={14} /> {t.transcript.skill}: {skill.name}
            </>
          }
        >
          <Markdown text={skill.body} />
        </Fold>
      )}
      <div className="prompt-text">
        <MentionText text={text} message={info} />
      </div>
      <div className="file-chips">
        {files.map((file) => (
          <FileChip key={file.path} file={file} />
        ))}
      </div>
    </>
  );
}
