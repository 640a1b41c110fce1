import { language, t } from "../i18n";
import "./change-count.css";

/** Such as "4 files, +52 −9". */
export function ChangeCount({ files, additions, deletions }: { files?: number; additions: number; deletions: number }) {
  const format = (count: number) => count.toLocaleString(language);
  return (
    <span className="change-count">
      {files !== undefined && `${t.diff.files(format(files))}, `}
      <span className="is-added">+{format(additions)}</span> <span className="is-deleted">−{format(deletions)}</span>
    </span>
  );
}
