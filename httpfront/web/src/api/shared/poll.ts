import { ApiError, get, send } from "../http";
import { subscribeEvents } from "./events";
import { answeringTab, joinRoster, shownSessions } from "./roster";
import { retryDelayMs } from "./stream";
import { isLeader, randomId, thisTab, topic, whenLeader } from "./tabs";

const opsRoute = "/api/data-canvas/ops";
const settleRoute = "/api/data-canvas/settle";
const holdMs = 20_000;
const settleAttempts = 4;
const clientKey = "easel.client";

/** What the sidecar asks of a page. */
export interface HostOperation {
  id: string;
  sessionId: string;
  op: string;
  source?: string;
  document?: string;
  payload?: Record<string, unknown>;
}

export type Outcome =
  { ok: true; value: unknown } | { ok: false; error: { code: string; message: string; index?: number } };

const handovers = topic<{ tab: string; operation: HostOperation }>("operation");
let perform: (operation: HostOperation) => Promise<Outcome>;
let polled: string[] = [];

/** Names this browser's poll, whichever tab holds it. */
export function clientId(): string {
  const id = localStorage.getItem(clientKey) ?? randomId();
  localStorage.setItem(clientKey, id);
  return id;
}

/** Keeps every session that a tab shows polled. Each operation goes to `performer` in exactly one tab. */
export function startPoll(performer: typeof perform): void {
  perform = performer;
  handovers.listen(({ tab, operation }) => tab === thisTab && answer(operation));
  joinRoster(() => shownSessions().join() === polled.join() || poll());
  whenLeader(takeOver);
  // A poll that was parked before the connection broke may never return.
  let wasDown = false;
  subscribeEvents({
    onEvent() {},
    onConnection(state) {
      if (state === "open" && wasDown) void poll();
      wasDown = state === "lost" || state === "unauthorized";
    },
  });
}

/**
 * Polls until a later call takes over. The request under way is never aborted, since it may hold operations: the
 * sidecar answers it as soon as the newer one arrives.
 */
async function poll(): Promise<void> {
  const sessions = shownSessions();
  polled = sessions;
  let failures = 0;
  while (polled === sessions && sessions.length > 0 && isLeader()) {
    try {
      await collect(sessions, holdMs);
      failures = 0;
    } catch {
      await pause(++failures);
    }
  }
}

/** A poll that returns at once proves that the last leader's is no longer parked, where it would swallow a read. */
async function takeOver(): Promise<void> {
  try {
    if (shownSessions().length > 0) await collect(shownSessions(), 0);
  } finally {
    void poll();
  }
}

async function collect(sessions: string[], hold: number): Promise<void> {
  const query = new URLSearchParams({ hold: String(hold), clientId: clientId() });
  for (const id of sessions) query.append("sessionId", id);
  const overdue = AbortSignal.timeout(hold + holdMs);
  const { operations } = await get<{ operations: HostOperation[] }>(`${opsRoute}?${query}`, overdue);
  operations.forEach(route);
  // An answer that is ready at once, as a selection is, leaves ahead of the next poll.
  await nextTask();
}

function route(operation: HostOperation): void {
  const tab = answeringTab(operation.sessionId, operation.payload?.purpose === "send");
  // With no tab left on that session, this one answers that nothing is open.
  if (tab === undefined || tab === thisTab) void answer(operation);
  else handovers.post({ tab, operation });
}

async function answer(operation: HostOperation): Promise<void> {
  const results = [{ id: operation.id, ...(await perform(operation)) }];
  for (let attempt = 1; attempt <= settleAttempts; attempt++) {
    try {
      return await send("POST", settleRoute, { sessionId: operation.sessionId, results });
    } catch (error) {
      if (error instanceof ApiError && error.status < 500) return;
      await pause(attempt);
    }
  }
}

/** Unlike a timer, this is not slowed in a hidden tab. */
function nextTask(): Promise<unknown> {
  const { port1, port2 } = new MessageChannel();
  port2.postMessage(null);
  return new Promise((onmessage) => Object.assign(port1, { onmessage }));
}

const pause = (failures: number) => new Promise((resolve) => setTimeout(resolve, retryDelayMs(failures)));
