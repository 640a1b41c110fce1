import { useState, useTransition } from "react";
import type { Moved, Review, Skipped } from "../../api/wire";
import { closeDialog, Dialog } from "../../ui/Dialog";
import { SkippedFiles, UndoPreview } from "../../ui/diff/UndoPreview";
import { t } from "../../ui/i18n";
import { Pending } from "../../ui/Pending";

export type MoveKind = "revert" | "branch";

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
    <Dialog title={t.session.moves[kind].title}>
      {hasFiles && <p>{t.session.moves[kind].hint}</p>}
      <UndoPreview of={review} files={review.files} folders={review.folders} />
      {error !== undefined && <Pending error={error} />}
      <div className="form-buttons">
        <button type="button" className="button" disabled={working} onClick={choose(false)}>
          {t.session.moves[kind].conversation}
        </button>
        {hasFiles && (
          <button type="button" className="button primary" disabled={working} onClick={choose(true)}>
            {t.session.moves[kind].both}
          </button>
        )}
      </div>
    </Dialog>
  );
}

export function SkippedDialog({ skipped }: { skipped: Skipped[] }) {
  return (
    <Dialog title={t.session.notRestored}>
      <SkippedFiles skipped={skipped} />
    </Dialog>
  );
}
