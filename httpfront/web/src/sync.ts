import { subscribeEvents } from "./api/shared/events";
import type { ServerEvent } from "./api/wire";
import { navigate, useAddress } from "./state/address";
import { attention } from "./state/attention";
import { ConnectionWatch, useConnection } from "./state/connection";
import { recoverDraftsOfEmpty, refreshDraft, retryFailedSaves } from "./state/drafts";
import { receiveEditorText } from "./state/editor-text";
import { instance } from "./state/instance";
import { dropNoticesOf, notify, showNoticesOf } from "./state/notices";
import { followSetup } from "./state/pi-setup";
import { questions, sessions } from "./state/sessions";
import { useShown } from "./state/shown";
import { refreshTasks } from "./state/tasks";
import { followPi, followTerminalAcross } from "./state/terminal";
import { dropClosedAnswers } from "./state/typed-answers";
import { importReleasedMarks } from "./state/unread";
import { showInTab, startViewing } from "./state/viewing";
import { applyToVisited, forgetVisited, keepVisited, openSession } from "./state/visited";
import { plainText } from "./ui/escapes";
import { translated } from "./ui/explain";
import { t } from "./ui/i18n";
import { hasSelection, setLoadingSession, showSession } from "./workbench";

const queries = [instance, sessions, questions, attention];

/** Keeps the page's state in step with its address and with the server. Call once. */
export function startSync(): void {
  useAddress.subscribe(showAddressed);
  sessions.store.subscribe(({ value = [] }) => recoverDraftsOfEmpty(value));
  instance.store.subscribe(showAddressed);
  questions.store.subscribe(dropClosedAnswers);
  startViewing();
  // A host on another port changes the same drafts, and sends no event here.
  addEventListener("focus", () => refreshShownDraft());
  addEventListener("focus", () => useShown.getState()?.refreshGit());
  document.addEventListener("visibilitychange", () => refreshShownDraft());
  showAddressed();
  void instance.refresh();

  const watch = new ConnectionWatch(refresh);
  subscribeEvents({
    onEvent: dispatch,
    onConnection(state) {
      if (state === "open") watch.delivering();
      else watch.interrupted();
      if (state === "unauthorized") useConnection.setState(state);
    },
  });
}

function showAddressed(): void {
  const { session } = useAddress.getState();
  const terminal = instance.value?.sessionId;
  if (!session && terminal) navigate({ session: terminal }, "replaceState");
  else if (session !== useShown.getState()?.id) show(session);
}

let stopPresenting: (() => void) | undefined;

/** Showing the session that is on screen loads it anew. */
function show(session: string | undefined): void {
  const left = useShown.getState();
  const shown = session
    ? openSession(session, (outdated) => outdated === useShown.getState() && show(session))
    : undefined;
  useShown.setState(shown, true);
  showNoticesOf(session);
  if (left && left.id !== session) keepVisited(left);
  stopPresenting?.();
  stopPresenting = shown?.info.store.subscribe(present);
  present();
}

// Between two sessions the panel stays as it is, so that those of one project share their open documents.
function present(): void {
  const shown = useShown.getState();
  const { value, error } = shown?.info.store.getState() ?? {};
  const isKnown = Boolean(value || error || !shown);
  if (isKnown) showSession(value ?? null);
  setLoadingSession(isKnown ? undefined : shown?.id);
  showInTab(value);
}

function refresh(): void {
  forgetVisited();
  void followTerminalAcross(() => Promise.all([useShown.getState()?.refresh(), instance.refresh()]));
  void sessions.refresh();
  void attention.refresh();
  void importReleasedMarks();
  void questions.refresh();
  void refreshTasks();
  refreshShownDraft();
  retryFailedSaves();
  followSetup();
}

// A draft may hold megabytes of images, so a hidden tab does not fetch it for every edit made in another.
function refreshShownDraft(revision?: number): void {
  const shown = useShown.getState();
  if (shown && !document.hidden) void refreshDraft(shown.id, revision);
}

function dispatch(event: ServerEvent): void {
  useShown.getState()?.apply(event);
  applyToVisited(event);
  for (const query of queries) query.apply(event);
  followPi(event);
  followSetup(event.type);

  const { type, properties } = event;
  if (type === "server.connected" && !properties.resumed) refresh();
  if (type === "session.deleted" && properties.sessionID === useShown.getState()?.id) show(properties.sessionID);
  if (type === "session.deleted") dropNoticesOf(properties.sessionID);
  if (type === "easel.draft" && properties.sessionID === useShown.getState()?.id)
    refreshShownDraft(properties.revision);
  if (type === "easel.task") void refreshTasks();
  if (type === "easel.editor-text") void receiveEditorText(properties.sessionID, plainText(properties.text));
  if (type === "easel.notice") {
    const { sessionID, level, code, message, detail } = properties;
    if (code === "selection-dropped" && !hasSelection()) return; // this tab had none to lose
    const text =
      code === "selection-dropped"
        ? t.queue.selectionDropped
        : code === "not-sent"
          ? t.queue.notSent
          : translated(code, message, detail);
    notify(level, text, sessionID);
  }
}
