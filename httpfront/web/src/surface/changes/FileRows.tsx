/** The rows of a file's diff that are not its lines. */

import { Code, Eye, FileText, Redo2, Undo2, UnfoldVertical } from "lucide-react";
import type { FileSide } from "../../api/wire";
import { BeforeAfter } from "../../ui/diff/BeforeAfter";
import { ChangeCount } from "../../ui/diff/ChangeCount";
import { skipReason } from "../../ui/diff/skip-reason";
import { explain } from "../../ui/explain";
import { formatBytes } from "../../ui/format";
import { IconButton } from "../../ui/IconButton";
import { t } from "../../ui/i18n";
import { imageType, imageURL } from "../../ui/images";
import { Pending } from "../../ui/Pending";
import { singleClick } from "../../ui/single-click";
import { useLoad } from "../../ui/useLoad";
import type { Changes } from "./changes";
import type { FileDiff } from "./file";
import { goesIfPicked, undo } from "./undo";

interface Props {
  changes: Changes;
  file: FileDiff;
}

/** How many lines a click shows at each end of a gap. */
const expandBy = 20;

export function FileHeader(
  props: Props & { seen: boolean; onSeen(file: FileDiff, seen: boolean): void; open(target: string): void },
) {
  const { changes, file, seen, onSeen, open } = props;
  const { after, undone } = file.info;
  const picks = { files: [file.path] };
  const { comparisons } = changes;
  const isOwnForm = comparisons.isChosen(file.info);
  const line = isOwnForm ? undefined : file.hunks[0]?.lines.find((each) => each.old === undefined)?.new;
  return (
    <div className="changes-header">
      <h3 className="clip" title={file.path}>
        <bdi>{file.path}</bdi>
      </h3>
      <ChangeCount {...file.info} />
      <span className="grow" />
      {comparisons.offer(file.info) !== "never" && (
        <IconButton
          icon={isOwnForm ? Code : Eye}
          label={(isOwnForm ? t.compare.showLines : t.compare.showRendered)(file.path)}
          onClick={() => comparisons.choose(file.path, !isOwnForm)}
        />
      )}
      {after && (
        <IconButton
          icon={FileText}
          label={t.changes.open(file.path)}
          onClick={() => open(line ? `${file.path}:${line}` : file.path)}
        />
      )}
      {undone && <small>{t.changes.undone}</small>}
      {changes.canUndo && (
        <IconButton
          icon={undone ? Redo2 : Undo2}
          label={(undone ? t.changes.redoFile : t.changes.undoFile)(file.path)}
          onClick={singleClick(() => (undone ? changes.redo(picks) : undo(changes, picks)))}
        />
      )}
      <label>
        <input
          type="checkbox"
          checked={seen}
          aria-label={t.changes.markSeen(file.path)}
          onChange={({ target }) => onSeen(file, target.checked)}
        />
        {t.changes.seen}
      </label>
    </div>
  );
}

/** What the lines do not show: a rename, a mode, binary content, and why an undo would skip the file. */
export function FileSummary({ changes, file }: Props) {
  const { status, from, before, after, binary, blockedCode, blockedDetail, undone } = file.info;
  const reason = blockedCode && skipReason(blockedCode, blockedDetail);
  const sizes = [before, after].flatMap((side) => (side ? formatBytes(side.size) : [])).join(" → ");
  const isOwnForm = changes.comparisons.isChosen(file.info);
  const { comparison, error } = (isOwnForm && changes.comparisons.of(file.info)) || {};
  const isDrawn = isOwnForm && error === undefined;
  const facts = [
    from ? t.changes.renamedFrom(from) : status !== "modified" && t.changes.status[status],
    before && after && before.mode !== after.mode && t.changes.mode(modeName(before), modeName(after)),
    before?.encoding && `${t.panel.encoding} ${before.encoding} → ${after?.encoding}`,
    binary && !isDrawn && t.changes.binary(sizes),
    comparison?.summary,
    error !== undefined && !binary && !imageType(file.path) && t.compare.failed(explain(error)),
  ].filter(Boolean);
  return (
    <div className="changes-summary">
      {facts.length > 0 && <p>{facts.join(" · ")}</p>}
      {reason && !undone && (
        <p className="is-blocked">{goesIfPicked(file.info) ? reason : t.changes.blocked(reason)}</p>
      )}
      {imageType(file.path) && !isDrawn && (
        <BeforeAfter
          before={
            before?.revision && (
              <Picture changes={changes} file={file} revision={before.revision} label={t.changes.before} />
            )
          }
          after={
            after?.revision && (
              <Picture changes={changes} file={file} revision={after.revision} label={t.changes.after} />
            )
          }
        />
      )}
    </div>
  );
}

const modeName = ({ mode }: FileSide) => (mode === "120000" ? t.changes.link : mode.slice(-3));

function Picture({ changes, file, revision, label }: Props & { revision: string; label: string }) {
  const { value, error } = useLoad(revision, async () =>
    imageURL(await changes.routes.content(revision, file.path), file.path),
  );
  return value ? <img src={value} alt={`${file.path}: ${label}`} /> : <Pending error={error} />;
}

/** Stands for the lines of a large file until they have loaded. */
export function DeferredLines({ changes }: Props) {
  return <Pending error={useLoad("patches", () => changes.loadPatches()).error} />;
}

export function GapRow({ changes, file, index }: Props & { index: number }) {
  const hidden = file.gaps[index]?.hidden ?? 0;
  const expand = (lines: number) => () => changes.expand(file.path, index, lines);
  return (
    <div className="changes-gap">
      {hidden > 2 * expandBy && (
        <button type="button" className="plain" onClick={expand(expandBy)}>
          <UnfoldVertical size={13} /> {t.changes.showMore}
        </button>
      )}
      <button type="button" className="plain" onClick={expand(Number.POSITIVE_INFINITY)}>
        {hidden <= 2 * expandBy && <UnfoldVertical size={13} />}
        {Number.isFinite(hidden) ? t.changes.showAll(hidden) : t.changes.showRest}
      </button>
    </div>
  );
}

/** A new or deleted file is one hunk, which its own button undoes. */
export function HunkHeader({ changes, file, index }: Props & { index: number }) {
  const { before, after, undone, undoneHunks } = file.info;
  if (!before || !after || !changes.canUndo) return <div className="changes-no-hunk" />;
  const isUndone = undone || undoneHunks?.includes(index);
  const picks = { hunks: [{ file: file.path, index, revision: after.revision }] };
  return (
    <div className="changes-hunk">
      <span className="grow">{t.changes.hunk(index + 1, file.hunks.length)}</span>
      {isUndone && <span>{t.changes.undone}</span>}
      <button
        type="button"
        className="plain"
        onClick={singleClick(() => (isUndone ? changes.redo(picks) : undo(changes, picks)))}
      >
        {isUndone ? <Redo2 size={13} /> : <Undo2 size={13} />} {isUndone ? t.changes.redoHunk : t.changes.undoHunk}
      </button>
    </div>
  );
}
