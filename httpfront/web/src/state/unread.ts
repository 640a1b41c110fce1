import { isAbort } from "../api/failure";
import type { ServerEvent, Session } from "../api/wire";
import { sharedStore } from "./shared-store";

export interface LastRead {
  /** When this browser first opened the page. Older sessions do not count as unread. */
  since: number;
  /** Each session's `time.updated` when it was last on screen. */
  times: Record<string, number>;
}

export const useLastRead = sharedStore<LastRead>("easel.seen", 0, { since: Date.now(), times: {} });

/**
 * The sessions that have failed since they were last on screen. A Pi that dies writes nothing to its session, so the
 * list of sessions cannot tell of it after a reload.
 */
export const useUnreadFailures = sharedStore<{ ids: string[] }>("easel.failures", 1, { ids: [] });

export function isUnread({ id, time }: Session, lastRead: LastRead): boolean {
  return time.updated > (lastRead.times[id] ?? Math.max(lastRead.since, time.created));
}

export function markRead(...read: Session[]): void {
  const lastRead = useLastRead.getState();
  const times = read.filter((session) => isUnread(session, lastRead)).map(({ id, time }) => [id, time.updated]);
  if (times.length > 0) useLastRead.setState({ times: { ...lastRead.times, ...Object.fromEntries(times) } });
  for (const { id } of read) setFailed(id, false);
}

export function recordFailures({ type, properties }: ServerEvent): void {
  if (type === "session.error" && !isAbort(properties.error)) setFailed(properties.sessionID, true);
  if (type === "session.status" && properties.status.type !== "idle") setFailed(properties.sessionID, false);
  if (type === "session.deleted") setFailed(properties.sessionID, false);
}

function setFailed(id: string, failed: boolean): void {
  const { ids } = useUnreadFailures.getState();
  if (ids.includes(id) === failed) return;
  useUnreadFailures.setState({ ids: failed ? [...ids, id] : ids.filter((other) => other !== id) });
}
