import { Check, Redo2, Reply, RotateCcw, Undo2 } from "lucide-react";
import { useStore } from "zustand";
import { api } from "../../api/routes";
import type { ChangesScope, Receipt } from "../../api/wire";
import { useNotes } from "../../state/drafts";
import { notify } from "../../state/notices";
import { isOpen } from "../../state/shown";
import { closeDialog } from "../../ui/Dialog";
import { skipReason } from "../../ui/diff/skip-reason";
import { t } from "../../ui/i18n";
import { singleClick } from "../../ui/single-click";
import { flushDocuments } from "../documents/documents";
import type { Project } from "../files/paths";
import { shownProject } from "../files/project";
import { locateSent, sendAgain } from "./again";
import { ReceiptTarget, useComparison } from "./ReceiptTarget";
import { resolveNote } from "./receipts";

/** One note, with its target before and after. */
export function ReceiptCard({ receipt, scope }: { receipt: Receipt; scope: ChangesScope }) {
  const project = useStore(shownProject);
  return project && <Card project={project} receipt={receipt} scope={scope} />;
}

function Card({ project, receipt, scope }: { project: Project; receipt: Receipt; scope: ChangesScope }) {
  const { sessionId } = project;
  const { id, note, number, comment, resolved, undone, versions, check } = receipt;
  const isInDraft = useNotes(sessionId)?.some(({ follows }) => follows?.id === id);
  const compared = useComparison(project, receipt, scope);

  async function undo() {
    await flushDocuments();
    const [ids, { file = "", before = "", after = "" } = {}] = [check.parts ?? [], versions];
    const parts = compared.value
      ? await compared.value.file.restoring(compared.value.comparison, ids, undone ? "after" : "before")
      : { file, before, after, ids };
    const { skipped } = await api.undo(sessionId, { ...scope, parts, redo: undone });
    for (const { file, code, detail } of skipped) notify("warning", t.undo.stays(file, skipReason(code, detail)));
  }
  /** These lead to the panel or the composer, which a dialog would cover. */
  const leading = (action: typeof sendAgain) =>
    singleClick(() => {
      closeDialog();
      return action(project, receipt);
    });

  const canUndo = receipt.standsAlone && (receipt.excerpts || compared.value?.comparison.restore);
  return (
    <article
      className="receipt"
      data-testid="receipt"
      data-open={isOpen(receipt)}
      aria-label={t.receipts.note(number, note.resource.display)}
    >
      <header>
        <button
          type="button"
          className="plain"
          title={note.summary}
          disabled={note.snapshot}
          onClick={leading(locateSent)}
        >
          <span className="note-badge" data-sent>
            {number}
          </span>
          <span className="clip">{note.resource.display}</span>
        </button>
        <small className="receipt-outcome" data-outcome={receipt.outcome}>
          {statusOf(receipt)}
        </small>
      </header>
      {comment && <p>{comment}</p>}
      {!resolved && <ReceiptTarget receipt={receipt} compared={compared} />}
      <footer>
        {!receipt.sentAgain && (
          <button type="button" className="plain" onClick={singleClick(() => resolveNote(sessionId, id, !resolved))}>
            {resolved ? <RotateCcw size={13} /> : <Check size={13} />}{" "}
            {resolved ? t.receipts.reopen : t.receipts.resolve}
          </button>
        )}
        {isOpen(receipt) && (
          <button type="button" className="plain" disabled={isInDraft} onClick={leading(sendAgain)}>
            <Reply size={13} /> {isInDraft ? t.receipts.inDraft : t.receipts.sendAgain}
          </button>
        )}
        {!resolved && canUndo && (
          <button type="button" className="plain" onClick={singleClick(undo)}>
            {undone ? <Redo2 size={13} /> : <Undo2 size={13} />} {undone ? t.common.redo : t.common.undo}
          </button>
        )}
      </footer>
    </article>
  );
}

function statusOf({ note, file, ended, outcome, undone, resolved, sentAgain }: Receipt): string {
  const isQuote = note.source === "transcript" && !file;
  const became = !ended ? t.receipts.waiting : !isQuote && t.receipts.outcomes[outcome ?? "unknown"];
  const facts = [
    became,
    undone && t.changes.undone,
    resolved ? t.receipts.resolved : sentAgain && t.receipts.sentAgain,
  ];
  return facts.filter(Boolean).join(" · ");
}
