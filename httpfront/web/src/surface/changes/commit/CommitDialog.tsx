import { GitBranch, Sparkles } from "lucide-react";
import { type FormEvent, useState, useTransition } from "react";
import type { CommitPreview, Committed } from "../../../api/wire";
import { closeDialog, Dialog } from "../../../ui/Dialog";
import { ChangeWarnings } from "../../../ui/diff/UndoPreview";
import { t } from "../../../ui/i18n";
import { Pending, Spinner } from "../../../ui/Pending";
import { shortcutOf } from "../../../ui/shortcuts";
import { useLoad } from "../../../ui/useLoad";
import type { ChangesRoutes } from "../routes";
import { CommitFiles } from "./CommitFiles";
import { CommitDone, CommitFailure } from "./CommitResult";
import { useCommitDraft } from "./draft";
import "./commit.css";

export function CommitDialog({ routes, seen }: { routes: ChangesRoutes; seen: string[] }) {
  const [whole, setWhole] = useState<string[]>([]);
  /** Rises when the files may have changed, as after a hook has run. */
  const [attempt, setAttempt] = useState(0);
  const [shown, setShown] = useState<CommitPreview>();
  const { value: preview, error: previewError } = useLoad(JSON.stringify([whole, attempt]), async (signal) => {
    const loaded = await routes.post<CommitPreview>("commit/preview", { whole });
    if (!signal.aborted) setShown(loaded);
    return loaded;
  });
  const [leftOut, setLeftOut] = useState<ReadonlySet<string>>(new Set());
  const { message, branch = shown?.newBranch, edit, forget } = useCommitDraft(routes);
  const [error, setError] = useState<unknown>();
  const [committed, setCommitted] = useState<Committed>();
  const [isCommitting, startCommit] = useTransition();
  const [isWriting, startWriting] = useTransition();

  const files = (preview?.files ?? []).flatMap(({ file }) => (leftOut.has(file) ? [] : file));
  const canCommit = files.length > 0 && message.trim() !== "" && branch?.trim() !== "" && !isCommitting && !isWriting;

  function commit(event: FormEvent) {
    event.preventDefault();
    if (!canCommit) return;
    setError(undefined);
    startCommit(async () => {
      try {
        const request = { message, files, whole, branch: branch?.trim(), expect: preview?.digest };
        setCommitted(await routes.post<Committed>("commit", request));
        forget();
      } catch (failure) {
        setError(failure);
        setAttempt(attempt + 1);
      }
    });
  }

  function writeMessage() {
    setError(undefined);
    startWriting(() => routes.post<{ message: string }>("commit/message", { files, whole }).then(edit, setError));
  }

  if (committed) return <CommitDone {...committed} />;
  return (
    <Dialog title={t.commit.title} wide>
      <form className="commit" onSubmit={commit}>
        {shown && previewError === undefined ? (
          <>
            <ChangeWarnings of={shown} />
            <CommitFiles {...{ preview: shown, seen, leftOut, setLeftOut, whole, setWhole }} />
          </>
        ) : (
          <Pending error={previewError} />
        )}
        <textarea
          className="field"
          rows={3}
          aria-label={t.commit.text}
          placeholder={t.commit.text}
          value={message}
          readOnly={isWriting || isCommitting}
          onChange={({ target }) => edit({ message: target.value })}
          onKeyDown={(event) => shortcutOf(event) === "Ctrl+Enter" && commit(event)}
        />
        <div className="commit-options">
          <button type="button" className="button" disabled={isWriting || files.length === 0} onClick={writeMessage}>
            {isWriting ? <Spinner /> : <Sparkles size={14} />} {t.commit.write}
          </button>
          <span className="grow" />
          <label>
            <input
              type="checkbox"
              checked={branch !== undefined}
              disabled={shown?.newBranch !== undefined}
              onChange={({ target }) => edit({ branch: target.checked ? "" : undefined })}
            />
            {t.commit.onNewBranch}
          </label>
          {branch === undefined ? (
            shown && (
              <small className="commit-branch">
                <GitBranch size={13} /> {shown.branch ?? t.commit.detached}
              </small>
            )
          ) : (
            <input
              className="field"
              aria-label={t.commit.branchName}
              placeholder={t.commit.branchName}
              value={branch}
              spellCheck={false}
              autoCapitalize="none"
              onChange={({ target }) => edit({ branch: target.value })}
            />
          )}
        </div>
        {error !== undefined && <CommitFailure routes={routes} error={error} />}
        <div className="form-buttons">
          <button
            type="button"
            className="button"
            onClick={isCommitting ? () => routes.post("commit/stop") : closeDialog}
          >
            {isCommitting ? t.commit.stop : t.common.cancel}
          </button>
          <button type="submit" className="button primary" disabled={!canCommit}>
            {isCommitting && <Spinner />}
            {t.commit.action}
          </button>
        </div>
      </form>
    </Dialog>
  );
}
