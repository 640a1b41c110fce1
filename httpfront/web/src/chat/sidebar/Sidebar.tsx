import { Command, FolderPlus, Search, Settings, Split, SquarePen } from "lucide-react";
import { type KeyboardEvent, lazy, Suspense } from "react";
import { useLiveQuery } from "../../state/live-query";
import { report } from "../../state/notices";
import { useShownInfo } from "../../state/shown";
import { tasks } from "../../state/tasks";
import logo from "../../ui/easel.svg";
import { IconButton } from "../../ui/IconButton";
import { t } from "../../ui/i18n";
import { arrowTarget } from "../../ui/keys";
import { openPalette } from "../../ui/palette";
import { asOnKeyboard } from "../../ui/shortcuts";
import { createSession } from "../session/actions";
import { askFolder } from "../session/dialogs";
import { openSettings } from "../settings/open";
import { withTaskDialogs } from "../tasks/load";
import { AlertsBell } from "./AlertsBell";
import { Attention } from "./Attention";
import { SessionLists } from "./SessionLists";
import { searchID, useSearchText } from "./view";
import "./sidebar.css";

const SearchResults = lazy(() => import("./SearchResults"));

/** `onDone` is called when the user goes elsewhere or presses Escape. */
export function Sidebar({ hidden, onDone }: { hidden: boolean; onDone(): void }) {
  const query = useSearchText();
  const isNew = useShownInfo()?.empty;
  const taskCount = useLiveQuery(tasks).value?.length ?? 0;

  function goTo() {
    onDone();
    openPalette("all");
  }

  return (
    <nav
      className="session-nav"
      aria-label={t.sidebar.sessions}
      hidden={hidden}
      onKeyDown={(event) => (event.key === "Escape" && !event.defaultPrevented ? onDone() : moveWithArrows(event))}
      onClick={({ target }) => (target as Element).closest("a") && onDone()}
    >
      <div className="bar">
        <img src={logo} alt="" width={22} height={22} />
        <strong className="grow">Easel</strong>
        <IconButton icon={Settings} label={t.settings.title} onClick={() => openSettings()} />
        <AlertsBell />
      </div>
      <div className="sidebar-row">
        <button
          type="button"
          className="plain sidebar-button"
          aria-current={isNew ? "page" : undefined}
          onClick={() => createSession().then(onDone, report)}
        >
          <SquarePen size={14} /> {t.session.new}
        </button>
        <IconButton icon={FolderPlus} label={t.session.inFolder} onClick={askFolder} />
      </div>
      <button type="button" className="plain sidebar-button" onClick={goTo}>
        <Command size={14} /> {t.palette.open} <small aria-hidden>{asOnKeyboard("Ctrl+K")}</small>
      </button>
      {taskCount > 0 && (
        <button
          type="button"
          className="plain sidebar-button"
          onClick={() => withTaskDialogs(({ showTasks }) => showTasks())}
        >
          <Split size={14} /> {t.tasks.all} <small>{taskCount}</small>
        </button>
      )}
      <label className="session-search">
        <Search size={14} />
        <input
          id={searchID}
          type="search"
          aria-label={t.sidebar.search}
          placeholder={t.sidebar.search}
          value={query}
          onChange={(event) => useSearchText.setState(event.target.value, true)}
        />
      </label>
      <div className="session-list">
        {query.trim() ? (
          <Suspense>
            <SearchResults key={query.trim()} query={query.trim()} />
          </Suspense>
        ) : (
          <>
            <Attention />
            <SessionLists />
          </>
        )}
      </div>
    </nav>
  );
}

function moveWithArrows(event: KeyboardEvent<HTMLElement>): void {
  const stops = [...event.currentTarget.querySelectorAll<HTMLElement>("input, a")];
  const at = stops.indexOf(event.target as HTMLElement);
  const target = arrowTarget(event, at, stops.length);
  if (at < 0 || target === undefined) return;
  event.preventDefault();
  stops[target]?.focus();
}
