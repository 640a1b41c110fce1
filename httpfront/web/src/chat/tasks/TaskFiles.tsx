import { ChevronRight } from "lucide-react";
import { useMemo, useState } from "react";
import type { BringBackPreview, ChangedFile } from "../../api/wire";
import { ChangeCount } from "../../ui/diff/ChangeCount";
import { PlainDiff } from "../../ui/diff/PlainDiff";
import { parseHunks } from "../../ui/diff/patch";
import { t } from "../../ui/i18n";

const maxListed = 300;
/** As many diffs as this start open, where `isOpen` asks for that. */
const maxOpened = 3;

/** What bringing a task back would write. The conflicts come first. */
export function TaskFiles({ preview: { files, conflicts }, isOpen }: { preview: BringBackPreview; isOpen?: boolean }) {
  const unlisted = Math.max(files.length - maxListed, 0) + Math.max(conflicts.length - maxListed, 0);
  if (files.length + conflicts.length === 0) return <p className="stand-in">{t.tasks.nothingToBring}</p>;
  return (
    <ul className="task-files" aria-label={t.tasks.files}>
      {conflicts.slice(0, maxListed).map(({ file, cause }) => (
        <li key={file} className="task-conflict">
          <code>{file}</code> <small>{t.tasks.conflicts[cause]}</small>
        </li>
      ))}
      {files.slice(0, maxListed).map((file) => (
        <FileItem key={file.file} file={file} startsOpen={isOpen === true && files.length <= maxOpened} />
      ))}
      {unlisted > 0 && <li className="stand-in">{t.common.andMore(unlisted)}</li>}
    </ul>
  );
}

function FileItem({ file, startsOpen }: { file: ChangedFile; startsOpen: boolean }) {
  const [isOpen, setOpen] = useState(startsOpen);
  const hunks = useMemo(() => (isOpen ? parseHunks(file.patch) : []), [isOpen, file.patch]);
  const hasLines = file.additions + file.deletions > 0;
  return (
    <li>
      <button
        type="button"
        className="plain"
        aria-expanded={isOpen}
        disabled={!hasLines}
        onClick={() => setOpen(!isOpen)}
      >
        <code>{file.file}</code>
        <small className="grow">
          {file.from ? t.changes.renamedFrom(file.from) : file.status !== "modified" && t.changes.status[file.status]}
        </small>
        {hasLines && <ChangeCount {...file} />}
        {hasLines && <ChevronRight size={14} className="chevron" />}
      </button>
      {isOpen && <PlainDiff file={file.file} hunks={hunks} />}
    </li>
  );
}
