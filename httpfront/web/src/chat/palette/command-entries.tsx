import {
  Archive,
  ArchiveRestore,
  FileDiff,
  FolderPlus,
  GitBranch,
  GitFork,
  Inbox,
  Keyboard,
  Monitor,
  Moon,
  PanelLeft,
  PanelRight,
  Pencil,
  Pin,
  PinOff,
  Settings,
  Shrink,
  Signpost,
  Split,
  SquarePen,
  SquareSlash,
  Sun,
  Trash2,
} from "lucide-react";
import type { Command, Session } from "../../api/wire";
import { showNextNeedingYou, useAttention } from "../../state/attention";
import { editDraft, loadComposerState } from "../../state/drafts";
import { projectName } from "../../state/project-names";
import { isSubagents, sessions } from "../../state/sessions";
import { useShown } from "../../state/shown";
import { tasks } from "../../state/tasks";
import { openDialog } from "../../ui/Dialog";
import { t } from "../../ui/i18n";
import { setTheme, type Theme } from "../../ui/theme";
import { descriptions, run } from "../commands/run";
import { sessionOf } from "../composer/draft-session";
import { focusComposer } from "../composer/focus";
import { KeysDialog } from "../KeysDialog";
import { createSession, currentDirectory, fork, toggleArchived, togglePinned } from "../session/actions";
import { askBranch, askCompact, askDelete, askFolder, askRename } from "../session/dialogs";
import { openSettings } from "../settings/open";
import { sectionLabels } from "../settings/section-labels";
import type { SectionName } from "../settings/section-name";
import { showView } from "../sidebar/view";
import { withTaskDialogs } from "../tasks/load";
import { openChanges } from "../transcript/TurnChanges";
import type { Entry, Toggle } from "./entry";
import { searchEntry } from "./session-entries";

type Action = Omit<Entry, "key"> | false;

const entriesOf = (actions: Action[]): Entry[] =>
  actions.flatMap((action) => (action ? { ...action, key: action.label } : []));

const themeIcons = { system: Monitor, light: Sun, dark: Moon };

/** What the page can do just now, the most common first. */
export function actionEntries(session: Session | undefined, sidebar: Toggle, panel: Toggle): Entry[] {
  function showArchived() {
    showView("archived");
    sidebar.setOpen(true);
  }
  return entriesOf([
    { icon: SquarePen, label: t.session.new, keys: "Ctrl+Shift+O", run: () => createSession() },
    useAttention.getState().needsYou.length > 0 && {
      icon: Inbox,
      label: t.keys.next,
      keys: "Ctrl+J",
      run: showNextNeedingYou,
    },
    ...(session ? changesActions(session) : []),
    { icon: Settings, label: t.settings.title, run: () => openSettings() },
    ...(session && !isSubagents(session) && !session.empty ? sessionActions(session) : []),
    { icon: FolderPlus, label: t.session.inFolder, run: askFolder },
    searchEntry("", sidebar),
    { icon: Archive, label: t.palette.showArchived, run: showArchived },
    Boolean(tasks.value?.length) && {
      icon: Split,
      label: t.tasks.all,
      run: () => withTaskDialogs(({ showTasks }) => showTasks()),
    },
    { icon: PanelLeft, label: t.keys.sidebar, keys: "Ctrl+B", run: () => sidebar.setOpen(!sidebar.open) },
    Boolean(session) && {
      icon: PanelRight,
      label: t.keys.panel,
      keys: "Ctrl+.",
      run: () => panel.setOpen(!panel.open),
    },
    ...Object.entries(sectionLabels).map(([name, { title, icon }]) => ({
      icon,
      label: `${t.settings.title}: ${title}`,
      run: () => openSettings(name as SectionName),
    })),
    ...Object.entries(themeIcons).map(([theme, icon]) => ({
      icon,
      label: `${t.appearance.theme}: ${t.appearance.themes[theme as Theme]}`,
      run: () => setTheme(theme as Theme),
    })),
    {
      icon: Keyboard,
      label: t.keys.title,
      words: t.palette.shortcuts,
      keys: "?",
      run: () => openDialog(<KeysDialog />),
    },
  ]);
}

function changesActions({ id }: Session): Action[] {
  const shown = useShown.getState();
  const turn = shown?.turns.value?.findLast(({ files }) => files > 0);
  return [
    turn !== undefined && {
      icon: FileDiff,
      label: t.chat.changes,
      run: () => openChanges(id, "session", turn.messageID),
    },
    Boolean(shown?.head.value?.inRepository) && {
      icon: GitBranch,
      label: t.palette.uncommitted,
      run: () => openChanges(id, "uncommitted"),
    },
  ];
}

function sessionActions(session: Session): Action[] {
  const { id, time, status } = session;
  const isIdle = status !== "running";
  const actions: Action[] = [
    !time.archived && {
      icon: time.pinned ? PinOff : Pin,
      label: time.pinned ? t.session.unpin : t.session.pin,
      run: () => togglePinned(session),
    },
    isIdle && {
      icon: time.archived ? ArchiveRestore : Archive,
      label: time.archived ? t.session.restore : t.session.archive,
      run: () => toggleArchived(session),
    },
    { icon: Pencil, label: t.session.rename, run: () => askRename(session) },
    { icon: GitFork, label: t.session.fork, run: () => fork(id) },
    { icon: Signpost, label: t.session.branches, run: () => askBranch(id) },
    isIdle && { icon: Shrink, label: t.session.compact, run: () => askCompact(id) },
    isIdle && { icon: Trash2, label: t.session.delete, run: () => askDelete(session) },
  ];
  return actions.map((action) => action && { ...action, detail: t.palette.thisSession, words: t.palette.thisSession });
}

/** A new session in each of the other projects. */
export function projectEntries(): Entry[] {
  const projects = new Set(sessions.value?.map(({ project }) => project));
  projects.delete(currentDirectory());
  return [...projects].map((project) => ({
    key: project,
    icon: SquarePen,
    label: t.sidebar.newIn(projectName(project)),
    run: () => createSession(project),
  }));
}

/** Pi's built-in commands run at once. The others may take arguments, so they go to the start of the draft. */
export function slashEntries(draftKey: string, others: Command[]): Entry[] {
  function startDraft(name: string) {
    editDraft(draftKey, { text: `/${name} ${loadComposerState(draftKey).draft.text}` });
    focusComposer();
  }
  const entry = ({ name, description }: { name: string; description?: string }, act: Entry["run"]) => ({
    key: `/${name}`,
    icon: SquareSlash,
    label: `/${name}`,
    detail: description,
    run: act,
  });
  const builtIn = descriptions.page.map((command) =>
    entry(command, async () => run(await sessionOf(draftKey), { name: command.name, argument: "" })),
  );
  const added = others.map((command) => entry(command, () => startDraft(command.name)));
  return [...builtIn, ...added.filter(({ key }) => !builtIn.some((other) => other.key === key))];
}
