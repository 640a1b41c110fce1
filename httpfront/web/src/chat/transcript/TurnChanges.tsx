import { FileDiff, GitBranch, TriangleAlert } from "lucide-react";
import type { TurnChanges as Turn } from "../../api/wire";
import { formatChangesAddress } from "../../ui/diff/address";
import { ChangeCount } from "../../ui/diff/ChangeCount";
import { describeCheckouts } from "../../ui/diff/checkouts";
import { words } from "../../ui/i18n";
import { projectLinks } from "../../workbench";
import { Mark } from "./Mark";

const t = words({
  en: {
    review: "Review the changes",
    folders: (n: number) => (n === 1 ? "1 folder" : `${n} folders`),
    failed: (reason: string) => `This turn cannot be undone: ${reason}`,
  },
  zh: { review: "查看改动", folders: (n) => `${n} 个文件夹`, failed: (reason) => `此轮无法撤销：${reason}` },
  pt: {
    review: "Revisar as mudanças",
    folders: (n) => (n === 1 ? "1 pasta" : `${n} pastas`),
    failed: (reason) => `Este turno não pode ser desfeito: ${reason}`,
  },
});

export function openChanges(session: string, { messageID }: Turn, whole = false): void {
  projectLinks.open(formatChangesAddress({ session, turn: messageID, whole }));
}

/** The line that ends a turn which changed files. */
export function TurnChanges({ session, turn }: { session: string; turn: Turn }) {
  if (turn.failure) return <Mark icon={TriangleAlert}>{t.failed(turn.failure)}</Mark>;
  const { files, folders = 0, checkouts } = turn;
  return (
    <>
      {checkouts && <Mark icon={GitBranch}>{describeCheckouts(checkouts)}</Mark>}
      {files + folders > 0 && (
        <button
          type="button"
          className="button turn-changes"
          title={t.review}
          onClick={() => openChanges(session, turn)}
        >
          <FileDiff size={14} />
          {files > 0 ? <ChangeCount {...turn} /> : t.folders(folders)}
        </button>
      )}
    </>
  );
}
