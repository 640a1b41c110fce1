import { create } from "zustand";
import { persist } from "zustand/middleware";
import { words } from "../i18n";
import { navigate, useAddress } from "./address";
import { notify } from "./notices";
import { sessions } from "./sessions";

const t = words({
  en: {
    done: "Pi has finished.",
    failed: "The turn failed.",
    blocked: "The browser blocks notifications from this page. Allow them in its site settings.",
  },
  zh: { done: "Pi 已完成。", failed: "本轮失败。", blocked: "浏览器阻止了此页面的通知，请在网站设置中允许。" },
  pt: {
    done: "O Pi terminou.",
    failed: "O turno falhou.",
    blocked: "O navegador bloqueia as notificações desta página. Permita-as nas configurações do site.",
  },
});

/** Whether the user wants a system notification when a turn ends out of sight. */
export const useAlerts = create<{ enabled: boolean }>()(
  persist((): { enabled: boolean } => ({ enabled: false }), { name: "easel.alerts" }),
);

export async function toggleAlerts(): Promise<void> {
  const wanted = !useAlerts.getState().enabled;
  const enabled = wanted && (await Notification.requestPermission()) === "granted";
  if (wanted && !enabled) notify("warning", t.blocked);
  useAlerts.setState({ enabled });
}

export function alertTurnEnded(sessionID: string): void {
  const watching = document.hasFocus() && useAddress.getState().session === sessionID;
  if (watching || !useAlerts.getState().enabled) return;
  const session = sessions.value?.find(({ id }) => id === sessionID);
  // The tag makes one notification of those that each tab raises.
  const alert = new Notification(session?.title || "Easel", {
    body: session?.status === "error" ? t.failed : t.done,
    tag: sessionID,
  });
  alert.onclick = () => {
    focus();
    navigate({ session: sessionID });
  };
}
