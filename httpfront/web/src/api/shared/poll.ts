import { ApiError, get, send } from "../http";
import type { HostOperation, OperationResult, Polled } from "../wire";
import { subscribeEvents } from "./events";
import { answeringTab, lastUsedTab, sharePresence, shownSessions } from "./presence";
import { retryDelayMs } from "./stream";
import { isLeader, randomId, thisTab, topic, whenLeader } from "./tabs";

const opsRoute = "/api/data-canvas/ops";
const settleRoute = "/api/data-canvas/settle";
const holdMs = 20_000;
const settleAttempts = 4;
const clientKey = "easel.client";

export type Outcome = Omit<OperationResult, "id">;

const forwarded = topic<{ tab: string; operation: HostOperation }>("operation");
let perform: (operation: HostOperation) => Promise<Outcome>;
let polled: string[] = [];

/** Names this browser's poll, whichever tab holds it. */
export function clientId(): string {
  const id = localStorage.getItem(clientKey) ?? randomId();
  localStorage.setItem(clientKey, id);
  return id;
}

/**
 * Polls for every session that a tab shows, and for the agent's calls in any other. Each operation goes to `performer`
 * in exactly one tab.
 */
export function startPoll(performer: typeof perform): void {
  perform = performer;
  forwarded.listen(({ tab, operation }) => tab === thisTab && answer(operation));
  sharePresence(() => shownSessions().join() === polled.join() || poll());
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
  while (polled === sessions && isLeader()) {
    try {
      await collect(sessions, holdMs);
      failures = 0;
    } catch {
      await pause(++failures);
    }
  }
}

/** Starts with a poll that does not wait. It ends the previous leader's poll, which could still take an operation. */
async function takeOver(): Promise<void> {
  try {
    await collect(shownSessions(), 0);
  } finally {
    void poll();
  }
}

async function collect(sessions: string[], hold: number): Promise<void> {
  const query = new URLSearchParams({ hold: String(hold), clientId: clientId(), idle: "1", anySession: "1" });
  for (const id of sessions) query.append("sessionId", id);
  const overdue = AbortSignal.timeout(hold + holdMs);
  const { operations } = await get<Polled>(`${opsRoute}?${query}`, overdue);
  operations.forEach(route);
  // This pause lets an answer that is ready at once, such as a selection, be sent before the next poll.
  await nextTask();
}

function route(operation: HostOperation): void {
  const tab = answeringTab(operation.sessionId) ?? lastUsedTab();
  if (tab === thisTab) void answer(operation);
  else forwarded.post({ tab, operation });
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
