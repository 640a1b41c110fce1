import { language, words } from "../i18n";
import "./change-count.css";

const t = words({
  en: { files: (n: string) => (n === "1" ? "1 file" : `${n} files`) },
  zh: { files: (n) => `${n} 个文件` },
  pt: { files: (n) => (n === "1" ? "1 arquivo" : `${n} arquivos`) },
});

/** Such as "4 files, +52 −9". */
export function ChangeCount({ files, additions, deletions }: { files?: number; additions: number; deletions: number }) {
  const format = (count: number) => count.toLocaleString(language);
  return (
    <span className="change-count">
      {files !== undefined && `${t.files(format(files))}, `}
      <span className="is-added">+{format(additions)}</span> <span className="is-deleted">−{format(deletions)}</span>
    </span>
  );
}
