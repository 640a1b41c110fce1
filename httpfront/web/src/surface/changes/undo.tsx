import { Redo2, X } from "lucide-react";
import { useSyncExternalStore } from "react";
import type { UndoRequest } from "../../api/wire";
import { openDialog } from "../../ui/Dialog";
import { otherProgramsWarning, UndoPreview } from "../../ui/diff/UndoPreview";
import { FormDialog } from "../../ui/FormDialog";
import { IconButton } from "../../ui/IconButton";
import type { Changes } from "./changes";
import { t } from "./words";

const maxSkipped = 50;

/** Asks first if it is to undo everything, or if the changes may not all be this session's. */
export async function undo(changes: Changes, what: Pick<UndoRequest, "files" | "hunks"> = {}): Promise<void> {
  await changes.refresh();
  const { review } = changes.get();
  const named = what.files ?? what.hunks?.map(({ file }) => file);
  if (named && !review.shared && !review.headMoved) return changes.undo(what);
  const files = review.files.filter(({ file, undone }) => named?.includes(file) ?? !undone);
  openDialog(
    <FormDialog title={what.hunks ? t.undoHunk : t.undoTitle} action={t.undo} onSubmit={() => changes.undo(what)}>
      <UndoPreview of={review} files={files} />
    </FormDialog>,
  );
}

/** What the last undo did. Until there has been one, what any undo includes. */
export function UndoOutcome({ changes }: { changes: Changes }) {
  const { outcome } = useSyncExternalStore(changes.subscribe, changes.get);
  if (!outcome) return <small className="changes-foot">{otherProgramsWarning}</small>;
  const { restored, skipped, undoID, isRedo } = outcome;
  return (
    <div className="changes-foot changes-outcome" role="status">
      <div className="grow">
        {isRedo ? t.redone(restored.length) : t.restored(restored.length)}
        {skipped.slice(0, maxSkipped).map(({ file, reason }) => (
          <p key={file}>{t.skipped(file, reason)}</p>
        ))}
      </div>
      {undoID && !isRedo && (
        <button type="button" className="button" onClick={() => changes.redo()}>
          <Redo2 size={14} /> {t.redo}
        </button>
      )}
      <IconButton icon={X} label={t.dismiss} onClick={() => changes.dismissOutcome()} />
    </div>
  );
}
