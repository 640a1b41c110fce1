import { Check, Undo2 } from "lucide-react";
import { useStore } from "zustand";
import { fileName } from "./files/paths";
import { shownProject } from "./project";
import { agentEdits, keepEdits, offeredEdits, undoEdit } from "./undo";
import { text } from "./words";

/** Above the composer: takes back the session's latest edit, and then the one before. */
export function UndoLastEdit() {
  const sessionId = useStore(shownProject)?.sessionId;
  const { ids } = useStore(offeredEdits);
  const edit = useStore(agentEdits).findLast((made) => made.sessionId === sessionId && ids.includes(made.id));
  if (!edit) return null;
  return (
    <span className="undo-edit">
      <span>{text.edited(fileName(edit.path))}</span>
      <button type="button" className="button" onClick={() => undoEdit(edit)}>
        <Undo2 size={14} />
        {text.undo}
      </button>
      <button
        type="button"
        className="icon-button"
        title={text.keepEdit}
        aria-label={text.keepEdit}
        onClick={() => keepEdits((made) => made.sessionId === sessionId)}
      >
        <Check size={14} />
      </button>
    </span>
  );
}

/** On an edit's card in the transcript, until it has been undone. */
export function UndoThisEdit({ editId }: { editId: string }) {
  const edit = useStore(agentEdits, (edits) => edits.find(({ id }) => id === editId));
  if (!edit) return null;
  return (
    <button
      type="button"
      className="plain tool-undo"
      title={text.edited(fileName(edit.path))}
      onClick={() => undoEdit(edit)}
    >
      <Undo2 size={13} />
      {text.undoThis}
    </button>
  );
}
