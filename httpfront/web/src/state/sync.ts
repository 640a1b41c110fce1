import type { ServerEvent } from "../api/chat";
import { subscribeEvents } from "../api/shared/events";
import { words } from "../i18n";
import { hasSelection, showSession } from "../surface";
import { navigate, useAddress } from "./address";
import { ConnectionWatch, useConnection } from "./connection";
import { handBackQueued } from "./drafts";
import { instance } from "./instance";
import { notify } from "./notices";
import { questions, sessions } from "./sessions";
import { ShownSession, useShown } from "./shown";
import { markSeen } from "./unread";

const t = words({
  en: {
    selectionDropped: "Your message went without the selection.",
    notSent: "A queued message was not sent. It is back in the composer.",
  },
  zh: { selectionDropped: "消息已发送，但未附带所选内容。", notSent: "一条排队的消息未发送，已放回输入框。" },
  pt: {
    selectionDropped: "Sua mensagem foi enviada sem a seleção.",
    notSent: "Uma mensagem da fila não foi enviada. Ela voltou para a caixa de texto.",
  },
});

const mirrors = [instance, sessions, questions];

/** Keeps the page's state in step with its address and with the server. Call once. */
export function startSync(): void {
  useAddress.subscribe(showAddressed);
  instance.store.subscribe(({ value }, before) => {
    const terminal = before.value?.sessionId;
    if (terminal && value?.sessionId && terminal !== value.sessionId && terminal === useShown.getState()?.id) {
      navigate({ session: value.sessionId });
    } else showAddressed();
  });
  document.addEventListener("visibilitychange", present);
  showAddressed();
  void instance.refresh();

  const watch = new ConnectionWatch(refresh);
  subscribeEvents({
    onEvent: (event) => dispatch(event as ServerEvent),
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

function show(session: string | undefined): void {
  const shown = session ? new ShownSession(session) : undefined;
  useShown.setState(shown, true);
  shown?.info.store.subscribe(present);
  shown?.refresh();
  present();
}

// Between two sessions the panel stays as it is, so that those of one project share their open documents.
function present(): void {
  const shown = useShown.getState();
  const { value, error } = shown?.info.store.getState() ?? {};
  if (value || error || !shown) showSession(value ?? null);
  if (value && !document.hidden) markSeen(value);
}

function refresh(): void {
  useShown.getState()?.refresh();
  for (const mirror of mirrors) void mirror.refresh();
}

function dispatch(event: ServerEvent): void {
  useShown.getState()?.apply(event);
  for (const mirror of mirrors) mirror.apply(event);

  const { type, properties } = event;
  if (type === "server.connected" && !properties.resumed) refresh();
  if (type === "session.deleted" && properties.sessionID === useShown.getState()?.id) show(properties.sessionID);
  if (type === "easel.notice") {
    const { sessionID, level, code, message } = properties;
    const elsewhere = sessions.value?.find(({ id }) => id === sessionID && id !== useShown.getState()?.id);
    if (code === "selection-dropped" && !hasSelection()) return; // this tab had none to lose
    if (code === "not-sent") handBackQueued(sessionID, [message]);
    const text = code === "selection-dropped" ? t.selectionDropped : code === "not-sent" ? t.notSent : message;
    notify(level, elsewhere?.title ? `${elsewhere.title}: ${text}` : text);
  }
}
