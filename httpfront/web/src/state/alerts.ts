import { navigate } from "./address";
import { type AlertChoice, useAlerts } from "./alert-choice";
import { report } from "./notices";

/** It is false on plain HTTP, and in iOS outside an installed app. */
export const canNotify = () => "Notification" in globalThis && "serviceWorker" in navigator;

/** Its code is loaded only in a browser that has notifications on. */
const notifier = () => import("./notifier");

/** Call it right in a click, since Safari asks for the permission at no other time. */
export async function setAlerts(wanted: AlertChoice): Promise<void> {
  const permission = wanted.enabled ? await Notification.requestPermission() : undefined;
  await (await notifier()).choose(wanted, permission);
}

/** Call once. */
export function startAlerts(): void {
  const workers = navigator.serviceWorker;
  if (!workers) return;
  workers.onmessage = ({ data }) => data?.type === "open-session" && navigate({ session: data.sessionID });
  const follow = ({ enabled }: AlertChoice) => enabled && notifier().then(({ start }) => start(), report);
  useAlerts.subscribe(follow);
  void follow(useAlerts.getState());
}
