import { useMemo, useRef } from "react";
import { api } from "../../api/routes";
import { noSession } from "../../state/drafts";
import { useLiveQuery } from "../../state/live-query";
import { isSubagents, sessions } from "../../state/sessions";
import { useShown, useShownInfo } from "../../state/shown";
import { t } from "../../ui/i18n";
import type { PaletteRequest } from "../../ui/palette";
import { useLoad } from "../../ui/useLoad";
import { usePanel } from "../../workbench";
import { currentDirectory } from "../session/actions";
import { actionEntries, projectEntries, slashEntries } from "./command-entries";
import type { Entry, Toggle } from "./entry";
import { fileEntries } from "./file-entries";
import { distance, matching } from "./match";
import { searchEntry, sessionEntries } from "./session-entries";

export interface Group {
  name: string;
  entries: Entry[];
  /** Set while more may come, or while the entries are still those of an earlier query. */
  loading?: boolean;
  error?: unknown;
}

/** How many entries a group shows beside other groups, and by itself. */
const limits = { shared: 6, alone: 100 };

/** The palette's results. Files take a request, so they come below what is known at once, and move nothing. */
export function useGroups({ scope, newName }: PaletteRequest, query: string, sidebar: Toggle): Group[] {
  const isSlash = query.startsWith("/");
  const found = useSessionGroup(query);
  const commands = useCommandGroup(query, sidebar, scope === "commands" || (scope === "all" && isSlash));
  const hasSession = useShown(Boolean);
  const wantsFiles = scope === "files" || (scope === "all" && query !== "" && hasSession);
  const files = useFileGroup(wantsFiles ? query : undefined, Boolean(newName));
  const search = { name: t.palette.messages, entries: query ? [searchEntry(query, sidebar)] : [] };

  const upTo = (limit: number) => (group: Group) => ({ ...group, entries: group.entries.slice(0, limit) });
  if (scope === "files") return [files];
  if (scope === "commands") return [commands];
  if (scope === "sessions") return [found, search].map(upTo(limits.alone));
  if (isSlash) return [commands, ...[found, files, search].map(upTo(limits.shared))];
  const best = ({ entries: [first] }: Group) => (first ? distance(query, first) : Number.POSITIVE_INFINITY);
  const known = query && best(commands) <= best(found) ? [commands, found] : [found, commands];
  return [...known, files, search].map(upTo(limits.shared));
}

function useSessionGroup(query: string): Group {
  const { value, error } = useLiveQuery(sessions);
  const shown = useShown()?.id;
  const entries = useMemo(() => {
    // Without a query, Enter goes to the latest other session.
    const offered = (value ?? []).filter(({ id, time }) => query || (id !== shown && !time.archived));
    return matching(query, sessionEntries(offered));
  }, [value, query, shown]);
  return { name: t.palette.scopes.sessions, entries, loading: !value && !error, error };
}

/** Asking for Pi's commands starts a Pi if none runs there, so then it is done only if they are `wanted`. */
function useCommandGroup(query: string, sidebar: Toggle, wanted: boolean): Group {
  const session = useShownInfo();
  const draftKey = useShown()?.id ?? noSession;
  const panel = usePanel();
  const directory = wanted || (query && session?.holder?.here) ? currentDirectory() : undefined;
  const { value, error } = useLoad(directory, () => api.commands(currentDirectory()));
  const slash = isSubagents(session) ? [] : slashEntries(draftKey, value ?? []);
  const entries = [...actionEntries(session, sidebar, panel), ...slash, ...(query ? projectEntries() : [])];
  return {
    name: t.palette.scopes.commands,
    entries: matching(query, entries),
    loading: directory !== undefined && !value && !error,
    error: wanted ? error : undefined,
  };
}

function useFileGroup(query: string | undefined, isNaming: boolean): Group {
  const shown = useShown();
  // Just after a switch, the session's folder is not known yet.
  const info = useLiveQuery(shown?.info);
  const isKnown = !shown || Boolean(info.value || info.error);
  const key = query === undefined || !isKnown ? undefined : `${shown?.id} ${query}`;
  const { value, error } = useLoad(key, (signal) => fileEntries(query ?? "", isNaming, signal));
  const loading = query !== undefined && !value && !error;
  // The last query's files stay until the next ones come, so that the list does not flicker.
  const last = useRef<Entry[]>([]);
  if (!loading) last.current = value ?? [];
  return { name: t.palette.scopes.files, entries: last.current, loading, error };
}
