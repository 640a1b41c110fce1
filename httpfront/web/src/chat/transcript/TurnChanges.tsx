import { FileDiff, GitBranch, GitCommitHorizontal, TriangleAlert } from "lucide-react";
import type { TurnChanges as Turn } from "../../api/wire";
import { type ChangesAddress, formatChangesAddress } from "../../ui/diff/address";
import { ChangeCount } from "../../ui/diff/ChangeCount";
import { describeCheckouts, describeCommit } from "../../ui/diff/checkouts";
import { translated } from "../../ui/explain";
import { t } from "../../ui/i18n";
import { projectLinks } from "../../workbench";
import { Mark } from "./Mark";

export function openChanges(session: string, extent: ChangesAddress["extent"], turn = ""): void {
  projectLinks.open(formatChangesAddress({ session, turn, extent }));
}

/** The line that ends a turn which changed files. */
export function TurnChanges({ session, turn }: { session: string; turn: Turn }) {
  if (turn.failure)
    return <Mark icon={TriangleAlert}>{t.transcript.cannotUndo(translated(turn.failureCode, turn.failure))}</Mark>;
  const { files, folders = 0, checkouts, commit } = turn;
  return (
    <>
      {checkouts && <Mark icon={GitBranch}>{describeCheckouts(checkouts)}</Mark>}
      {files + folders > 0 && (
        <button
          type="button"
          className="button turn-changes"
          title={t.transcript.review}
          onClick={() => openChanges(session, "turn", turn.messageID)}
        >
          <FileDiff size={14} />
          {files > 0 ? <ChangeCount {...turn} /> : t.transcript.folders(folders)}
          {turn.background && <small>{t.subagents.inBackground}</small>}
        </button>
      )}
      {commit && <Mark icon={GitCommitHorizontal}>{describeCommit(commit)}</Mark>}
    </>
  );
}
