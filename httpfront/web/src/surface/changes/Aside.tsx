import type { Review } from "../../api/wire";
import { describeCheckouts } from "../../ui/diff/checkouts";
import { t } from "./words";

/** What changed besides the listed files: folders, git's checkouts, and the work of others. */
export function Aside({ review: { folders, checkouts, others, titles } }: { review: Review }) {
  if (!folders && !checkouts && others.length === 0) return null;
  return (
    <div className="changes-aside">
      {checkouts && <p>{describeCheckouts(checkouts)}</p>}
      {folders && (
        <PathList
          summary={t.folders(folders.length)}
          rows={folders.map(({ path, status, undone }) => [`${path}/`, undone ? t.undone : t.folderStatus[status]])}
        />
      )}
      {others.length > 0 && (
        <PathList
          summary={t.others(others.length)}
          rows={others.map(({ file, status, sessionID = "" }) => [
            file,
            [t.status[status], titles?.[sessionID] && t.bySession(titles[sessionID])].filter(Boolean).join(" · "),
          ])}
        />
      )}
    </div>
  );
}

function PathList({ summary, rows }: { summary: string; rows: [path: string, note: string][] }) {
  return (
    <details>
      <summary>{summary}</summary>
      <ul tabIndex={0}>
        {rows.map(([path, note]) => (
          <li key={path}>
            <code>{path}</code> {note}
          </li>
        ))}
      </ul>
    </details>
  );
}
