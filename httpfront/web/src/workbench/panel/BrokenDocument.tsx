import { FileWarning } from "lucide-react";
import type { FileFacts } from "../../api/wire";
import { download } from "../../ui/download";
import { formatBytes } from "../../ui/format";
import { t } from "../../ui/i18n";
import { useLoad } from "../../ui/useLoad";
import type { OpenDocument } from "../documents/document";
import { isNoText, type Problem } from "../documents/problem";
import { wholeFile } from "../files/api";
import { Action } from "./Action";
import { EncodingSelect, hasChosenEncoding } from "./EncodingSelect";

/** Stands in for the view of a file that cannot be shown. It says why and what the file is, and offers it as a download. */
export function BrokenDocument({ document, problem }: { document: OpenDocument; problem: Problem }) {
  // Each new attempt to show the file raises the generation.
  const { value: facts, error } = useLoad(String(document.slot.generation.getState()), () => document.facts());
  if (!facts && !error) return null;
  const { name, disk, path, source } = document;
  const hasNoViewer = facts && isNoText(problem, facts);
  const needsEncoding = problem.kind === "not-text" && !hasNoViewer;
  const mayBeMisread = source.content !== "bytes" && (needsEncoding || (hasChosenEncoding(document) && !hasNoViewer));
  return (
    <div className="surface-message" role="alert">
      <FileWarning size={28} />
      <strong>{t.panel.cannotOpen(name)}</strong>
      {"reason" in problem && <span>{problem.reason}</span>}
      {facts && <span>{describeFacts(facts, hasNoViewer)}</span>}
      {needsEncoding && <span>{facts?.kind === "binary" ? t.panel.mayBeText : t.panel.notUtf8}</span>}
      <span>{t.panel.untouched}</span>
      {mayBeMisread && <EncodingSelect document={document} />}
      <div className="surface-actions">
        {facts && (
          <Action label={t.panel.download} run={async () => download(name, await wholeFile(disk.project, path))} />
        )}
        <Action label={t.common.tryAgain} run={() => document.takeTheirs()} />
      </div>
    </div>
  );
}

function describeFacts({ kind, extension, size }: FileFacts, hasNoViewer = false): string {
  const format = kind !== "text" && kind !== "pdf" && kind !== "parquet" && extension;
  const what = format ? `${t.panel.kinds[kind]} (${format})` : t.panel.kinds[kind];
  return (hasNoViewer ? t.panel.noViewer : t.panel.fileIs)(what, formatBytes(size));
}
