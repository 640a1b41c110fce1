import { Check, ChevronRight } from "lucide-react";
import { useEffect, useState } from "react";
import type { OtherChanges, Receipts, SentNote } from "../../api/wire";
import { useLiveQuery } from "../../state/live-query";
import { isOpen, useShown } from "../../state/shown";
import { closeDialog, Dialog, openDialog } from "../../ui/Dialog";
import { formatChangesAddress } from "../../ui/diff/address";
import { ChangeCount } from "../../ui/diff/ChangeCount";
import { t } from "../../ui/i18n";
import { Pending } from "../../ui/Pending";
import { projectLinks } from "../files/project-links";
import { ReceiptCard } from "./ReceiptCard";
import { fetchReceipts } from "./receipts";
import "../../ui/note-marks.css";
import "./receipts.css";

interface Props {
  session: string;
  /** Those of one message. */
  notes: SentNote[];
}

/** A row that scrolls back into view starts with what it last showed, so that the transcript does not jump. */
const lastLoaded = new WeakMap<object, Map<string, Receipts>>();

/** Loads them again whenever the host's list of notes has been. */
function useReceipts(session: string, messageID: string) {
  const query = useShown()?.notes;
  const { value: version } = useLiveQuery(query);
  const [loaded, setLoaded] = useState<{ value?: Receipts; error?: unknown }>({
    value: query && lastLoaded.get(query)?.get(messageID),
  });
  useEffect(() => {
    let isCurrent = true;
    fetchReceipts(session, messageID).then(
      (value) => {
        if (query) lastLoaded.set(query, (lastLoaded.get(query) ?? new Map()).set(messageID, value));
        if (isCurrent) setLoaded({ value });
      },
      (error: unknown) => isCurrent && setLoaded(({ value }) => ({ value, error })),
    );
    return () => {
      isCurrent = false;
    };
  }, [session, messageID, query, version]);
  return loaded;
}

/** What became of a message's notes. Once none of them is open, it starts folded. */
export default function TurnReceipts({ session, notes }: Props) {
  const [isUnfolded, setUnfolded] = useState(() => notes.some(isOpen));
  const open = notes.filter(isOpen).length;
  return (
    <section className="receipts" aria-label={t.receipts.title}>
      <button type="button" className="plain" aria-expanded={isUnfolded} onClick={() => setUnfolded(!isUnfolded)}>
        <ChevronRight size={14} className="chevron" />
        {t.receipts.summary(notes.length, open)}
        {open === 0 && <Check size={14} />}
      </button>
      {isUnfolded && <ReceiptList session={session} notes={notes} withOthers />}
    </section>
  );
}

function ReceiptList({ session, notes, withOthers }: Props & { withOthers?: boolean }) {
  const messageID = notes[0]?.messageID ?? "";
  const { value, error } = useReceipts(session, messageID);
  if (!value) return <Pending error={error} />;
  const ids = new Set(notes.map(({ id }) => id));
  return (
    <>
      {value.receipts.map(
        (receipt) => ids.has(receipt.id) && <ReceiptCard key={receipt.id} receipt={receipt} scope={value.scope} />,
      )}
      {withOthers && value.others.length > 0 && <Others session={session} receipts={value} />}
    </>
  );
}

const maxOthers = 20;

function Others({ session, receipts: { others, scope } }: { session: string; receipts: Receipts }) {
  const turns = (useLiveQuery(useShown()?.turns).value ?? []).filter(
    ({ messageID, files }) => files > 0 && messageID >= (scope.messageID ?? "") && messageID <= (scope.through ?? ""),
  );
  const address = formatChangesAddress({
    session,
    turn: turns[0]?.messageID ?? "",
    extent: turns.length > 1 ? "onward" : "turn",
  });
  const row = (other: OtherChanges) => (
    <li key={other.file}>
      <button type="button" className="plain" onClick={() => projectLinks.open(address)}>
        <code className="clip">{other.file}</code>
        {other.differences ? t.receipts.further(other.differences) : <ChangeCount {...other} />}
      </button>
    </li>
  );
  return (
    <div className="receipt-others">
      <small>{t.receipts.others}</small>
      <ul aria-label={t.receipts.others}>
        {others.slice(0, maxOthers).map(row)}
        {others.length > maxOthers && <li>{t.common.andMore(others.length - maxOthers)}</li>}
      </ul>
    </div>
  );
}

export const showOpenNotes = (session: string): void => openDialog(<OpenNotesDialog session={session} />);

function OpenNotesDialog({ session }: { session: string }) {
  const notes = (useLiveQuery(useShown()?.notes).value ?? []).filter(isOpen);
  const isDone = notes.length === 0;
  useEffect(() => {
    if (isDone) closeDialog();
  }, [isDone]);
  return (
    <Dialog title={t.receipts.open(notes.length)} wide>
      <div className="receipts">
        {[...Map.groupBy(notes, ({ messageID }) => messageID)].map(([messageID, ofMessage]) => (
          <ReceiptList key={messageID} session={session} notes={ofMessage} />
        ))}
      </div>
    </Dialog>
  );
}
