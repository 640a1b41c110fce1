import { Check, Redo2, Undo2 } from "lucide-react";
import { useStore } from "zustand";
import type { AgentEdit } from "../../api/wire";
import { useLiveQuery } from "../../state/live-query";
import { useShown } from "../../state/shown";
import { t } from "../../ui/i18n";
import { singleClick } from "../../ui/single-click";
import { fileName } from "../files/paths";
import { shownProject } from "../files/project";
import { editedFile, keepEdits, offeredEdits, redoEdit, undoEdit } from "./undo";

const useEdits = (): AgentEdit[] => useLiveQuery(useShown()?.edits).value ?? [];

const labelOf = (edit: AgentEdit): string => t.undo.edited(fileName(editedFile(edit)));

/** Above the composer: takes back the session's latest edit, and then the one before. */
export function UndoLastEdit() {
  const project = useStore(shownProject);
  const { ids } = useStore(offeredEdits);
  const edits = useEdits();
  const edit = edits.findLast(({ editID, undoID }) => !undoID && ids.includes(editID));
  if (!edit || !project) return null;
  return (
    <span className="undo-edit">
      <span>{labelOf(edit)}</span>
      <button key={edit.editID} type="button" className="button" onClick={singleClick(() => undoEdit(project, edit))}>
        <Undo2 size={14} />
        {t.undo.edit}
      </button>
      <button
        type="button"
        className="icon-button"
        title={t.undo.keepEdit}
        aria-label={t.undo.keepEdit}
        onClick={() => keepEdits(edits)}
      >
        <Check size={14} />
      </button>
    </span>
  );
}

/** On an edit's card in the transcript. Once the edit is undone, it redoes it. */
export function UndoThisEdit({ editId }: { editId: string }) {
  const project = useStore(shownProject);
  const edit = useEdits().find(({ editID }) => editID === editId);
  if (!edit || !project) return null;
  const [Icon, label, run] = edit.undoID ? [Redo2, t.undo.redoThis, redoEdit] : [Undo2, t.undo.undoThis, undoEdit];
  return (
    <button
      type="button"
      className="plain tool-undo"
      title={labelOf(edit)}
      onClick={singleClick(() => run(project, edit))}
    >
      <Icon size={13} />
      {label}
    </button>
  );
}
