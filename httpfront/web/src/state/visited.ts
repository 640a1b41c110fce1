import { ApiError } from "../api/http";
import type { ServerEvent } from "../api/wire";
import { afterNextFrame } from "./frame";
import { ShownSession } from "./shown";

/** How many sessions are kept. Each has only its newest messages. */
const limit = 16;

/** The sessions that were on screen before, the latest last. Events keep them current, so that a return paints at once. */
const visited = new Map<string, ShownSession>();

/** Keeps a session that leaves the screen, unless it has failed to load. */
export function keepVisited(session: ShownSession): void {
  if (!session.info.value || !session.transcript.messages.value || isRefused(session)) return;
  session.transcript.keepOnlyNewest();
  visited.set(session.id, session);
  for (const id of [...visited.keys()].slice(0, -limit)) visited.delete(id);
}

/**
 * The session to put on screen: the kept one, or else one that starts to load. A kept one is fetched again too, since
 * not every change has an event. If the host then refuses it, `onOutdated` is called, and should open it anew.
 */
export function openSession(id: string, onOutdated: (session: ShownSession) => void): ShownSession {
  const kept = visited.get(id);
  visited.delete(id);
  if (!kept) {
    const session = new ShownSession(id);
    void session.load();
    return session;
  }
  void afterNextFrame()
    .then(() => kept.revalidate())
    .then(() => isRefused(kept) && onOutdated(kept));
  return kept;
}

export function applyToVisited(event: ServerEvent): void {
  const id = event.properties.sessionID ?? "";
  if (event.type === "easel.reset" || event.type === "session.deleted") visited.delete(id);
  else visited.get(id)?.applyWithoutFetching(event);
}

/** Call when events may have been missed. */
export function forgetVisited(): void {
  visited.clear();
}

function isRefused({ info, transcript }: ShownSession): boolean {
  return [info.store, transcript.messages.store].some((store) => store.getState().error instanceof ApiError);
}
