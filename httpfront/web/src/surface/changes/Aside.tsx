import type { Review } from "../../api/wire";
import { describeCheckouts, describeCommit } from "../../ui/diff/checkouts";
import { t } from "../../ui/i18n";

/** What there is to know besides the listed files: their commit, folders, git's checkouts, and the work of others. */
export function Aside({ review: { commit, unlisted, folders, checkouts, others, titles } }: { review: Review }) {
  if (!commit && !unlisted && !folders && !checkouts && others.length === 0) return null;
  return (
    <div className="changes-aside">
      {commit && <p>{describeCommit(commit)}</p>}
      {unlisted && <p>{t.changes.unlisted(unlisted)}</p>}
      {checkouts && <p>{describeCheckouts(checkouts)}</p>}
      {folders && (
        <PathList
          summary={t.changes.folders(folders.length)}
          rows={folders.map(({ path, status, undone }) => [
            `${path}/`,
            undone ? t.changes.undone : t.changes.folderStatus[status],
          ])}
        />
      )}
      {others.length > 0 && (
        <PathList
          summary={t.changes.others(others.length)}
          rows={others.map(({ file, status, sessionID = "" }) => [
            file,
            [t.changes.status[status], titles?.[sessionID] && t.changes.bySession(titles[sessionID])]
              .filter(Boolean)
              .join(" · "),
          ])}
        />
      )}
    </div>
  );
}

function PathList({ summary, rows }: { summary: string; rows: [path: string, detail: string][] }) {
  return (
    <details>
      <summary>{summary}</summary>
      <ul tabIndex={0}>
        {rows.map(([path, detail]) => (
          <li key={path}>
            <code>{path}</code> {detail}
          </li>
        ))}
      </ul>
    </details>
  );
}
