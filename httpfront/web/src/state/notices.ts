import { create } from "zustand";
import { ApiError } from "../api/fetch";
import type { NoticeLevel } from "../api/wire";
import { explain } from "../ui/explain";

export interface Notice {
  level: NoticeLevel;
  message: string;
  /** The session that it is about. Without one, it shows everywhere. */
  session?: string;
  /** Set until its session has been on screen. */
  isWaiting: boolean;
  /** Whether it waits unseen. A warning or an error is first announced in whichever session is on screen. */
  isQuiet?: boolean;
}

/** For each session, the oldest beyond this many are dropped. */
const maxPerSession = 4;
const lifetime: Record<NoticeLevel, number> = { info: 6000, warning: 15_000, error: 30_000 };

export const useNotices = create<{ list: Notice[]; shownSession?: string }>(() => ({ list: [] }));

function update(edit: (list: Notice[]) => Notice[]): void {
  useNotices.setState(({ list }) => ({ list: edit(list) }));
}

/** The notices to show now: those of the session on screen, and other sessions' new warnings and errors. */
export function visibleNotices({ list, shownSession } = useNotices.getState()): Notice[] {
  return list.filter(({ session, isWaiting, isQuiet }) =>
    isWaiting ? !isQuiet : !session || session === shownSession,
  );
}

/** A notice about a session that is not on screen is kept until that session is, unless the user dismisses it. */
export function notify(level: NoticeLevel, message: string, session = useNotices.getState().shownSession): void {
  const isWaiting = session !== undefined && session !== useNotices.getState().shownSession;
  const notice = { level, message, session, isWaiting, isQuiet: level === "info" };
  update((list) => {
    const others = list.filter((other) => other.session !== session || other.message !== message);
    const oldest = others.filter((other) => other.session === session).at(-maxPerSession);
    return [...others.filter((other) => other !== oldest), notice];
  });
  const quieten = () => update((list) => list.map((each) => (each === notice ? { ...each, isQuiet: true } : each)));
  setTimeout(isWaiting ? quieten : () => dismiss(notice), lifetime[level]);
}

export function showNoticesOf(shownSession: string | undefined): void {
  useNotices.setState({ shownSession });
  const waiting = useNotices.getState().list.filter(({ session, isWaiting }) => isWaiting && session === shownSession);
  for (const { level, message } of waiting) notify(level, message);
}

export function dropNoticesOf(deleted: string): void {
  update((list) => list.filter(({ session }) => session !== deleted));
}

export function dismiss(notice: Notice): void {
  update((list) => list.filter((other) => other !== notice));
}

/** The failure of a request belongs to the session that it was about, which the user may have left meanwhile. */
export function report(error: unknown): void {
  notify("error", explain(error), error instanceof ApiError ? error.session : undefined);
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
