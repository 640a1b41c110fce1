import { useState, useTransition } from "react";
import type { Review } from "../../api/wire";
import { closeDialog, Dialog } from "../../ui/Dialog";
import { UndoPreview } from "../../ui/diff/UndoPreview";
import { words } from "../../ui/i18n";
import { Pending } from "../../ui/Pending";

const t = words({
  en: {
    title: "Revert to here",
    note: "These files have changed since that message.",
    conversation: "Revert only the conversation",
    both: "Revert and restore the files",
  },
  zh: { title: "回退到此处", note: "这些文件在该消息之后有改动。", conversation: "只回退对话", both: "回退并恢复文件" },
  pt: {
    title: "Reverter até aqui",
    note: "Estes arquivos mudaram desde essa mensagem.",
    conversation: "Reverter só a conversa",
    both: "Reverter e restaurar os arquivos",
  },
});

export function RevertDialog({ review, revert }: { review: Review; revert(withFiles: boolean): Promise<void> }) {
  const [error, setError] = useState<unknown>();
  const [working, start] = useTransition();
  const choose = (withFiles: boolean) => () => start(() => revert(withFiles).then(closeDialog, setError));
  return (
    <Dialog title={t.title}>
      <p>{t.note}</p>
      <UndoPreview of={review} files={review.files.filter(({ undone }) => !undone)} />
      {error !== undefined && <Pending error={error} />}
      <div className="form-buttons">
        <button type="button" className="button" disabled={working} onClick={choose(false)}>
          {t.conversation}
        </button>
        <button type="button" className="button primary" disabled={working} onClick={choose(true)}>
          {t.both}
        </button>
      </div>
    </Dialog>
  );
}
