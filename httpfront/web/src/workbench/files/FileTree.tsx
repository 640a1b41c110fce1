import { ChevronDown, ChevronRight, Link2Off } from "lucide-react";
import { type KeyboardEvent, type ReactNode, useEffect, useState } from "react";
import { subscribeEvents } from "../../api/shared/events";
import type { FileEntry } from "../../api/wire";
import { notify } from "../../state/notices";
import { explain } from "../../ui/explain";
import { t } from "../../ui/i18n";
import { listFolder } from "./api";
import { toggleFolder, useOpenFolders } from "./open-folders";
import type { Project } from "./paths";
import "./file-tree.css";

const pageSize = 300;

/** After these, the agent or the user may have made files. */
const staleAfter = new Set(["server.connected", "session.idle", "easel.file"]);

interface Props {
  project: Project;
  /** The absolute paths of the documents on screen. */
  current: string[];
  icon(path: string): ReactNode;
  onOpen(path: string): void;
}

/** The project's folders, each listed when it is unfolded. */
export function FileTree(props: Props) {
  const [version, setVersion] = useState(0);
  const [tabStop, setTabStop] = useState<string>();
  useEffect(() => {
    const refresh = () => setVersion((previous) => previous + 1);
    addEventListener("focus", refresh);
    const unsubscribe = subscribeEvents({
      onEvent: ({ type }) => staleAfter.has(type) && refresh(),
      onConnection() {},
    });
    return () => {
      removeEventListener("focus", refresh);
      unsubscribe();
    };
  }, []);
  return (
    <div className="file-tree" role="tree" aria-label={t.files.title} onKeyDown={moveFocus}>
      <Folder {...props} version={version} tabStop={tabStop} setTabStop={setTabStop} path="." level={1} />
    </div>
  );
}

interface Branch extends Props {
  version: number;
  level: number;
  /** The row that Tab leads to; the first one if undefined. */
  tabStop: string | undefined;
  setTabStop(path: string | undefined): void;
}

function Folder({ path, ...branch }: Branch & { path: string }) {
  const { project, version, level } = branch;
  const [listing, setListing] = useState<{ entries: FileEntry[]; error?: string }>();
  const [limit, setLimit] = useState(pageSize);
  useEffect(() => {
    const stale = new AbortController();
    listFolder(project, path, stale.signal).then(
      (entries) => setListing({ entries }),
      (error) => stale.signal.aborted || setListing({ entries: [], error: explain(error) }),
    );
    return () => stale.abort();
  }, [project, path, version]);

  if (!listing) return null;
  const { entries, error } = listing;
  const hidden = Math.min(entries.length - limit, pageSize);
  return (
    <>
      {entries.slice(0, limit).map((entry, index) => (
        <Row {...branch} key={entry.name} entry={entry} first={level === 1 && index === 0} />
      ))}
      {hidden > 0 && (
        <button {...plainRow(level)} onClick={() => setLimit(limit + pageSize)}>
          {t.files.more(hidden)}
        </button>
      )}
      {entries.length === 0 && <Remark level={level}>{error ?? t.files.emptyFolder}</Remark>}
    </>
  );
}

function Row({ entry, first, ...branch }: Branch & { entry: FileEntry; first: boolean }) {
  const { level, tabStop, setTabStop } = branch;
  const folder = entry.type === "directory";
  const unfolded = useOpenFolders(({ paths }) => folder && paths.includes(entry.absolute));
  const Chevron = unfolded ? ChevronDown : ChevronRight;
  const problem = entry.linkProblem && t.files.linkProblems[entry.linkProblem];
  function open() {
    if (folder) toggleFolder(entry.absolute);
    else if (problem) notify("info", problem);
    else branch.onOpen(entry.absolute);
  }
  return (
    <>
      <button
        type="button"
        role="treeitem"
        className={entry.ignored || problem ? "muted" : undefined}
        style={indent(level)}
        title={problem ? `${entry.path}\n${problem}` : entry.path}
        aria-level={level}
        aria-expanded={folder ? unfolded : undefined}
        aria-selected={branch.current.includes(entry.absolute)}
        tabIndex={(tabStop ? tabStop === entry.path : first) ? 0 : -1}
        onFocus={() => setTabStop(entry.path)}
        onBlur={() => setTabStop(undefined)}
        onClick={open}
      >
        {folder ? <Chevron size={15} /> : branch.icon(entry.absolute)}
        <span>{entry.name}</span>
        {problem && <Link2Off size={13} />}
      </button>
      {unfolded && problem && <Remark level={level + 1}>{problem}</Remark>}
      {unfolded && !problem && <Folder {...branch} path={entry.path} level={level + 1} />}
    </>
  );
}

/** Says why a folder shows nothing. */
function Remark({ level, children }: { level: number; children: string }) {
  return (
    <button {...plainRow(level)} aria-disabled>
      {children}
    </button>
  );
}

const plainRow = (level: number) =>
  ({
    type: "button",
    role: "treeitem",
    className: "muted",
    "aria-level": level,
    tabIndex: -1,
    style: indent(level),
  }) as const;

const indent = (level: number) => ({ paddingLeft: `calc(${level} * var(--space-3))` });

function moveFocus(event: KeyboardEvent<HTMLElement>): void {
  const rows = [...event.currentTarget.querySelectorAll<HTMLElement>("[role=treeitem]")];
  const row = event.target as HTMLElement;
  const at = rows.indexOf(row);
  const parent = () => rows.slice(0, at).findLast((above) => Number(above.ariaLevel) < Number(row.ariaLevel));
  const actions: Record<string, () => void> = {
    ArrowDown: () => rows[at + 1]?.focus(),
    ArrowUp: () => rows[at - 1]?.focus(),
    Home: () => rows[0]?.focus(),
    End: () => rows.at(-1)?.focus(),
    ArrowRight: () => (row.ariaExpanded === "false" ? row.click() : row.ariaExpanded && rows[at + 1]?.focus()),
    ArrowLeft: () => (row.ariaExpanded === "true" ? row.click() : parent()?.focus()),
  };
  if (!actions[event.key]) return;
  event.preventDefault();
  actions[event.key]?.();
}
