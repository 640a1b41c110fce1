import { create } from "zustand";
import type { NoticeLevel } from "../api/wire";
import { explain } from "../ui/explain";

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

export function report(error: unknown): void {
  notify("error", explain(error));
}

/**
 * Reports every failure that nothing else has handled, so that no action can fail in silence: not a surface's, and
 * not one whose promise was dropped. To keep a failure quiet, catch it. Call once.
 */
export function reportUncaught(): void {
  addEventListener("unhandledrejection", ({ reason }) => {
    if (!(reason instanceof DOMException && reason.name === "AbortError")) report(reason);
  });
  addEventListener("error", ({ error }) => {
    // The browser's own warnings, such as of a ResizeObserver loop, come without an error.
    // What is thrown outside a promise is no failed fetch, so it keeps its own words.
    if (error) report(error.message ?? error);
  });
}
