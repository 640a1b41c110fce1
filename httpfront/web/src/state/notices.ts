import { create } from "zustand";
import type { NoticeLevel } from "../api/chat";
import { words } from "../i18n";

const t = words({
  en: { unreachable: "Easel cannot be reached. Check that Pi is still running." },
  zh: { unreachable: "无法连接到 Easel。请确认 Pi 仍在运行。" },
  pt: { unreachable: "Não foi possível contatar o Easel. Verifique se o Pi ainda está em execução." },
});

export interface Notice {
  level: NoticeLevel;
  message: string;
}

const maxShown = 4;
const lifetime: Record<NoticeLevel, number> = { info: 6000, warning: 15_000, error: 30_000 };

export const useNotices = create<Notice[]>(() => []);

export function notify(level: NoticeLevel, message: string): void {
  const notice = { level, message };
  useNotices.setState((list) => [...list.filter((other) => other.message !== message), notice].slice(-maxShown), true);
  setTimeout(() => dismiss(notice), lifetime[level]);
}

export function dismiss(notice: Notice): void {
  useNotices.setState((list) => list.filter((other) => other !== notice), true);
}

export function explain(error: unknown): string {
  // fetch rejects with a TypeError, in words that differ by browser and name no cause.
  if (error instanceof TypeError) return t.unreachable;
  return error instanceof Error ? error.message : String(error);
}

export function report(error: unknown): void {
  notify("error", explain(error));
}
