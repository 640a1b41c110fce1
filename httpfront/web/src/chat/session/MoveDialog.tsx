import { useState, useTransition } from "react";
import type { Moved, Review, Skipped } from "../../api/wire";
import { closeDialog, Dialog } from "../../ui/Dialog";
import { FileNotes, UndoPreview } from "../../ui/diff/UndoPreview";
import { words } from "../../ui/i18n";
import { Pending } from "../../ui/Pending";

export type MoveKind = "revert" | "branch";

const t = words({
  en: {
    revert: {
      title: "Revert to here",
      note: "These files have changed since that message.",
      conversation: "Revert only the conversation",
      both: "Revert and restore the files",
    },
    branch: {
      title: "Continue from there",
      note: "These files were different at that point.",
      conversation: "Switch only the conversation",
      both: "Switch and restore the files",
    },
    skipped: "Some files were not restored",
  },
  zh: {
    revert: {
      title: "回退到此处",
      note: "这些文件在该消息之后有改动。",
      conversation: "只回退对话",
      both: "回退并恢复文件",
    },
    branch: {
      title: "从该处继续",
      note: "这些文件在那时有所不同。",
      conversation: "只切换对话",
      both: "切换并恢复文件",
    },
    skipped: "部分文件未恢复",
  },
  pt: {
    revert: {
      title: "Reverter até aqui",
      note: "Estes arquivos mudaram desde essa mensagem.",
      conversation: "Reverter só a conversa",
      both: "Reverter e restaurar os arquivos",
    },
    branch: {
      title: "Continuar dali",
      note: "Estes arquivos eram diferentes naquele ponto.",
      conversation: "Trocar só a conversa",
      both: "Trocar e restaurar os arquivos",
    },
    skipped: "Alguns arquivos não foram restaurados",
  },
});

interface Props {
  kind: MoveKind;
  review: Review;
  move(withFiles: boolean): Promise<Moved>;
  /** Called once this dialog has closed. */
  onMoved(moved: Moved): Promise<void>;
}

export function MoveDialog({ kind, review, move, onMoved }: Props) {
  const [error, setError] = useState<unknown>();
  const [working, start] = useTransition();
  const finish = (moved: Moved) => {
    closeDialog();
    return onMoved(moved);
  };
  const choose = (withFiles: boolean) => () => start(() => move(withFiles).then(finish, setError));
  const hasFiles = review.files.length > 0 || review.folders !== undefined;
  return (
    <Dialog title={t[kind].title}>
      {hasFiles && <p>{t[kind].note}</p>}
      <UndoPreview of={review} files={review.files} folders={review.folders} />
      {error !== undefined && <Pending error={error} />}
      <div className="form-buttons">
        <button type="button" className="button" disabled={working} onClick={choose(false)}>
          {t[kind].conversation}
        </button>
        {hasFiles && (
          <button type="button" className="button primary" disabled={working} onClick={choose(true)}>
            {t[kind].both}
          </button>
        )}
      </div>
    </Dialog>
  );
}

export function SkippedDialog({ skipped }: { skipped: Skipped[] }) {
  return (
    <Dialog title={t.skipped}>
      <FileNotes notes={skipped.map(({ file, reason }) => [file, reason])} />
    </Dialog>
  );
}
