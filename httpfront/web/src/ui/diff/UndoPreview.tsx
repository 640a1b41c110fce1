import { TriangleAlert } from "lucide-react";
import { Banner } from "../Banner";
import { translated } from "../explain";
import { t } from "../i18n";
import { ChangeCount } from "./ChangeCount";
import { skipReason } from "./skip-reason";
import "./undo-preview.css";

interface Caveats {
  failure?: string;
  failureCode?: string;
  uncovered?: string;
  uncoveredCode?: string;
  gitFailure?: string;
  gitFailureCode?: string;
  background?: boolean;
  shared?: boolean;
  sharedWith?: string[];
  titles?: Record<string, string>;
  headMoved?: boolean;
}

interface PreviewedFile {
  file: string;
  additions: number;
  deletions: number;
  blockedCode?: string;
  blockedDetail?: string;
}

const maxListed = 500;

/** Why a list of changes may be incomplete, or hold more than the agent's. */
export function ChangeWarnings({ of }: { of: Caveats }) {
  const names = (of.sharedWith ?? []).flatMap((id) => (of.titles?.[id] ? `“${of.titles[id]}”` : []));
  const warnings = [
    of.failure && t.undo.failure(translated(of.failureCode, of.failure)),
    of.shared && t.undo.shared(names.join(", ")),
    of.background && t.undo.background,
    of.headMoved && t.undo.headMoved,
    of.uncovered && t.undo.commands(translated(of.uncoveredCode, of.uncovered)),
    of.gitFailure && t.undo.git(translated(of.gitFailureCode, of.gitFailure)),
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
  const files = [...props.files, ...folders].sort((a, b) => Number(!a.blockedCode) - Number(!b.blockedCode));
  return (
    <div className="undo-preview">
      {files.length > 0 && (
        <ul tabIndex={0}>
          {files.slice(0, maxListed).map(({ file, additions, deletions, blockedCode, blockedDetail }) => (
            <li key={file}>
              <code>{file}</code>{" "}
              {additions + deletions > 0 && <ChangeCount additions={additions} deletions={deletions} />}
              {blockedCode && <small>{t.undo.skipped(skipReason(blockedCode, blockedDetail))}</small>}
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
export function SkippedFiles({ skipped }: { skipped: { file: string; code: string; detail?: string }[] }) {
  return (
    <div className="undo-preview">
      <ul tabIndex={0}>
        {skipped.map(({ file, code, detail }) => (
          <li key={file}>
            <code>{file}</code> <small>{skipReason(code, detail)}</small>
          </li>
        ))}
      </ul>
    </div>
  );
}
