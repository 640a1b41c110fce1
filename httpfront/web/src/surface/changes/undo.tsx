import { MessageSquarePlus, Redo2, X } from "lucide-react";
import { useSyncExternalStore } from "react";
import type { ChangedFile, Review } from "../../api/wire";
import { openDialog } from "../../ui/Dialog";
import { type Span, spansOfHunk } from "../../ui/diff/pointing";
import { skipReason } from "../../ui/diff/skip-reason";
import { UndoPreview } from "../../ui/diff/UndoPreview";
import { FormDialog } from "../../ui/FormDialog";
import { IconButton } from "../../ui/IconButton";
import { t } from "../../ui/i18n";
import { singleClick } from "../../ui/single-click";
import type { Changes, Picks } from "./changes";

/** Asks first if it is to undo everything, if the changes may be someone else's, or if they are of another commit. */
export async function undo(changes: Changes, what: Picks = {}): Promise<void> {
  await changes.refresh();
  const { review } = changes.get();
  const named = what.files ?? what.hunks?.map(({ file }) => file) ?? (what.parts && [what.parts.file]);
  const files = named
    ? review.files.filter(({ file }) => named.includes(file)).map(picked)
    : review.files.filter(({ undone }) => !undone);
  if (named && !review.headMoved && !review.background && !files.some((file) => isUnsure(review, file)))
    return changes.undo(what);
  const folders = named ? [] : review.folders?.filter(({ undone }) => !undone);
  openDialog(
    <FormDialog
      title={what.hunks ? t.changes.undoHunk : t.changes.undoTitle}
      action={t.common.undo}
      onSubmit={() => changes.undo(what)}
    >
      <UndoPreview of={review} files={files} folders={folders} />
    </FormDialog>,
  );
}

/** A checkpoint of the first format does not say which of its files are shared. */
const isUnsure = ({ shared, sharedWith }: Review, file: ChangedFile) => (sharedWith ? file.sharedWith : shared);

/** A file that stays only because it may hold lost content goes if the user picks it. */
export const goesIfPicked = ({ blockedCode }: ChangedFile): boolean => blockedCode === "may-hold";

const picked = (file: ChangedFile): ChangedFile => (goesIfPicked(file) ? { ...file, blockedCode: undefined } : file);

/** What the last undo here did, and the way back from the latest one, in whichever browser that was done. */
export function UndoOutcome({ changes, addNote }: { changes: Changes; addNote(spans: Span[]): void }) {
  const { outcome, redoable } = useSyncExternalStore(changes.subscribe, changes.get);
  if (!outcome && !redoable) return null;
  const count = outcome?.restored.length ?? 0;
  const [picked] = (count > 0 && !outcome?.isRedo && outcome?.picks.hunks) || [];
  const hunk = picked && changes.fileAt(picked.file)?.hunks[picked.index];
  return (
    <div className="changes-outcome" role="status">
      <div className="grow" tabIndex={outcome?.skipped.length ? 0 : undefined}>
        {count > 0
          ? (outcome?.isRedo ? t.changes.redone : t.changes.restored)(count)
          : redoable && t.changes.wasUndone(redoable.files.length)}
        {outcome?.skipped.map(({ file, code, detail }) => (
          <p key={file}>{t.changes.skipped(file, skipReason(code, detail))}</p>
        ))}
      </div>
      {picked && hunk && (
        <button type="button" className="button" onClick={singleClick(() => addNote(spansOfHunk(picked.file, hunk)))}>
          <MessageSquarePlus size={14} /> {t.changes.addWhy}
        </button>
      )}
      {redoable && (
        <button type="button" className="button" onClick={singleClick(() => changes.reverse(redoable))}>
          <Redo2 size={14} /> {t.common.redo}
        </button>
      )}
      {outcome && <IconButton icon={X} label={t.common.dismiss} onClick={() => changes.dismissOutcome()} />}
    </div>
  );
}
