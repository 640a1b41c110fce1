/** Keeps the browser's push subscription as the user has chosen, and notifies from the page while there is none. */

import { create } from "zustand";
import { subscribeEvents } from "../api/shared/events";
import { isLeader } from "../api/shared/tabs";
import type { ServerEvent } from "../api/wire";
import { explain } from "../ui/explain";
import { language, t } from "../ui/i18n";
import { type AlertChoice, useAlerts } from "./alert-choice";
import { notify } from "./notices";
import { subscribe, subscriptionOf, unsubscribe } from "./push-subscription";
import { activeServiceWorker } from "./service-worker";

export type PushState =
  { kind: "off" | "subscribing" | "subscribed" | "unavailable" } | { kind: "failed"; reason: string };

export const usePush = create<PushState>(() => ({ kind: "off" }));

let isStarted = false;
/** The changes of the subscription, one after the other. */
let changes = Promise.resolve();

/** Later calls do nothing. */
export function start(): void {
  if (isStarted) return;
  isStarted = true;
  useAlerts.subscribe(() => void followChoice());
  subscribeEvents({
    onEvent: (event) => void receive(event),
    // The host, or the browser's key, may be another one now.
    onConnection: (state) => void (state === "open" && followChoice().then(updateWorker)),
  });
}

/** It runs only once the host has proved who it is. If it fails, the present worker still shows notifications. */
async function updateWorker(): Promise<void> {
  await activeServiceWorker()
    .then((worker) => worker.update())
    .catch(() => {});
}

/** `permission` is the browser's answer, if the user wants notifications. */
export async function choose(wanted: AlertChoice, permission?: NotificationPermission): Promise<void> {
  if (wanted.enabled && permission !== "granted") {
    if (permission === "denied") notify("warning", t.alerts.blocked);
    return;
  }
  if (wanted.enabled) await activeServiceWorker();
  start();
  useAlerts.setState(wanted);
  await changes;
  const push = usePush.getState();
  if (push.kind === "failed") notify("error", push.reason);
}

function followChoice(): Promise<void> {
  changes = changes.then(async () => {
    const { enabled, push } = useAlerts.getState();
    try {
      const worker = await activeServiceWorker();
      if (enabled && push) {
        if (usePush.getState().kind !== "subscribed") usePush.setState({ kind: "subscribing" }, true);
        usePush.setState({ kind: (await subscribe(worker, followChoice)) ? "subscribed" : "unavailable" }, true);
      } else {
        await unsubscribe(worker);
        usePush.setState({ kind: "off" }, true);
      }
    } catch (error) {
      usePush.setState({ kind: "failed", reason: explain(error) }, true);
    }
  });
  return changes;
}

/** Every tab gets each event, so only the leader acts on it. */
async function receive({ type, properties }: ServerEvent): Promise<void> {
  if (!useAlerts.getState().enabled || !isLeader()) return;
  if (type === "easel.alert") {
    const worker = await activeServiceWorker();
    const isPushed = await subscriptionOf(worker);
    const { sessionID, words } = properties;
    if (!isPushed) worker.active?.postMessage({ type: "show-alert", sessionID, ...words[language] });
  }
  // The session has been read or answered, perhaps on another device.
  if (type === "easel.attention" && (properties.reason ?? "running") === "running") {
    const worker = await activeServiceWorker();
    for (const notification of await worker.getNotifications({ tag: properties.sessionID })) notification.close();
  }
}
