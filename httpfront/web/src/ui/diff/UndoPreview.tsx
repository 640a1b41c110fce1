import { TriangleAlert } from "lucide-react";
import { Banner } from "../Banner";
import { t } from "../i18n";
import { ChangeCount } from "./ChangeCount";
import { skipReason } from "./skip-reason";
import "./undo-preview.css";

interface Caveats {
  uncovered?: string;
  gitFailure?: string;
  shared?: boolean;
  sharedWith?: string[];
  titles?: Record<string, string>;
  headMoved?: boolean;
  failure?: string;
}

interface PreviewedFile {
  file: string;
  additions: number;
  deletions: number;
  blocked?: string;
  blockedCode?: string;
}

const maxListed = 500;

/** Why a list of changes may be incomplete, or hold more than the agent's. */
export function ChangeWarnings({ of }: { of: Caveats }) {
  const names = (of.sharedWith ?? []).flatMap((id) => (of.titles?.[id] ? `“${of.titles[id]}”` : []));
  const warnings = [
    of.failure && t.undo.failure(of.failure),
    of.shared && t.undo.shared(names.join(", ")),
    of.headMoved && t.undo.headMoved,
    of.uncovered && t.undo.commands(of.uncovered),
    of.gitFailure && t.undo.git(of.gitFailure),
  ];
  return warnings.map(
    (warning) =>
      warning && (
        <Banner key={warning} icon={TriangleAlert} warning>
          {warning}
        </Banner>
      ),
  );
}

/** What an undo is about to do. The files that it will leave come first. */
export function UndoPreview(props: { of: Caveats; files: PreviewedFile[]; folders?: { path: string }[] }) {
  const folders = (props.folders ?? []).map(
    ({ path }): PreviewedFile => ({ file: `${path}/`, additions: 0, deletions: 0 }),
  );
  const files = [...props.files, ...folders].sort((a, b) => Number(!a.blocked) - Number(!b.blocked));
  return (
    <div className="undo-preview">
      {files.length > 0 && (
        <ul tabIndex={0}>
          {files.slice(0, maxListed).map(({ file, additions, deletions, blocked, blockedCode }) => (
            <li key={file}>
              <code>{file}</code>{" "}
              {additions + deletions > 0 && <ChangeCount additions={additions} deletions={deletions} />}
              {blocked && <small>{t.undo.skipped(skipReason(blockedCode, blocked))}</small>}
            </li>
          ))}
          {files.length > maxListed && <li>{t.common.andMore(files.length - maxListed)}</li>}
        </ul>
      )}
      <ChangeWarnings of={props.of} />
    </div>
  );
}

/** The files that an undo has left as they were, and why. */
export function SkippedFiles({ skipped }: { skipped: { file: string; code: string; reason: string }[] }) {
  return (
    <div className="undo-preview">
      <ul tabIndex={0}>
        {skipped.map(({ file, code, reason }) => (
          <li key={file}>
            <code>{file}</code> <small>{skipReason(code, reason)}</small>
          </li>
        ))}
      </ul>
    </div>
  );
}
