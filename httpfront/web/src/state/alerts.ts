import { create } from "zustand";
import { persist } from "zustand/middleware";
import type { Session } from "../api/wire";
import { t } from "../ui/i18n";
import { navigate, useAddress } from "./address";
import { notify } from "./notices";
import { sessions } from "./sessions";

/** Whether the user wants a system notification when a turn ends in a session that they are not looking at. */
export const useAlerts = create<{ enabled: boolean }>()(
  persist((): { enabled: boolean } => ({ enabled: false }), { name: "easel.alerts" }),
);

export async function toggleAlerts(): Promise<void> {
  const wanted = !useAlerts.getState().enabled;
  const enabled = wanted && (await Notification.requestPermission()) === "granted";
  if (wanted && !enabled) notify("warning", t.alerts.blocked);
  useAlerts.setState({ enabled });
}

/** Comparing lists, not listening for an event, also tells of turns that ended while the page was disconnected. */
export function startAlerts(): void {
  sessions.store.subscribe(({ value: now = [] }, { value: before = [] }) => {
    if (!useAlerts.getState().enabled) return;
    const ran = new Set(before.flatMap(({ id, status }) => (status === "running" ? id : [])));
    now.filter(({ id, status }) => ran.has(id) && status !== "running").forEach(announce);
  });
}

function announce({ id, title, status }: Session): void {
  if (document.hasFocus() && useAddress.getState().session === id) return;
  // The tag makes one notification of those that each tab raises.
  const notification = new Notification(title, { body: status === "error" ? t.alerts.failed : t.alerts.done, tag: id });
  notification.onclick = () => {
    focus();
    navigate({ session: id });
  };
}
