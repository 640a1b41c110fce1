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
/** `unused` aborts if the sidecar does not take the outcome, as when it has stopped waiting for it. */
let perform: (operation: HostOperation, unused: AbortSignal) => Promise<Outcome>;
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
  const unused = new AbortController();
  const outcome = await perform(operation, unused.signal);
  const taken = await settle(operation, outcome);
  if (!taken) unused.abort();
}

async function settle({ id, sessionId }: HostOperation, outcome: Outcome): Promise<boolean> {
  const body = { sessionId, results: [{ id, ...outcome }] };
  for (let attempt = 1; attempt <= settleAttempts; attempt++) {
    try {
      const { settled } = await send<{ settled: number }>("POST", settleRoute, body);
      return settled > 0;
    } catch (error) {
      if (error instanceof ApiError && error.status < 500) break;
      await pause(attempt);
    }
  }
  return false;
}

/** Unlike a timer, this is not slowed in a hidden tab. */
function nextTask(): Promise<unknown> {
  const { port1, port2 } = new MessageChannel();
  port2.postMessage(null);
  return new Promise((onmessage) => Object.assign(port1, { onmessage }));
}

const pause = (failures: number) => new Promise((resolve) => setTimeout(resolve, retryDelayMs(failures)));
