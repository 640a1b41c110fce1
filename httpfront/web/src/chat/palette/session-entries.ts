import { Archive, GitFork, MessageSquare, Pin, TextSearch } from "lucide-react";
import { flushSync } from "react-dom";
import type { Session } from "../../api/wire";
import { navigate } from "../../state/address";
import { projectName } from "../../state/project-names";
import { formatTime } from "../../ui/format";
import { t } from "../../ui/i18n";
import { rowTitleOf } from "../session/title";
import { searchID, useSearchText } from "../sidebar/view";
import type { Entry, Toggle } from "./entry";

/** The latest work first, and archived sessions last. */
export function sessionEntries(all: Session[]): Entry[] {
  const isArchived = ({ time }: Session) => Number(Boolean(time.archived));
  return all
    .filter(({ empty }) => !empty)
    .sort((a, b) => isArchived(a) - isArchived(b) || b.time.updated - a.time.updated)
    .map((session) => {
      const { id, project, forkOf, time } = session;
      return {
        key: id,
        icon: time.archived ? Archive : time.pinned ? Pin : forkOf ? GitFork : MessageSquare,
        label: rowTitleOf(session),
        words: projectName(project),
        // Formatting a time is slow, and only a few of the entries are shown.
        get detail() {
          const fork = forkOf && t.sidebar.fork;
          return [projectName(project), fork, time.archived && t.sidebar.marks.archived].filter(Boolean).join(" · ");
        },
        get aside() {
          return formatTime(time.updated);
        },
        run: () => navigate({ session: id }),
      };
    });
}

/** Goes on to the sidebar's search, which reads the messages too. */
export function searchEntry(query: string, sidebar: Toggle): Entry {
  return {
    key: "search",
    icon: TextSearch,
    label: query ? t.palette.searchFor(query) : t.sidebar.search,
    run() {
      flushSync(() => {
        useSearchText.setState(query, true);
        sidebar.setOpen(true);
      });
      document.getElementById(searchID)?.focus();
    },
  };
}
