/**
 * A browser allows six connections to a server, so one tab, the leader, holds the event stream and the poll for all.
 * The leader is whoever holds a Web Lock. A tab gives it up before it is frozen, and a tab that the user is looking at
 * takes it from a leader that has stopped answering. Messages from one tab arrive in the order that it posted them.
 */

/** Raise the number when messages or credentials change, so that tabs loaded from different builds do not hear each other. */
const namespace = "easel.2";
const checkEveryMs = 3000;
const leaderTimeoutMs = 1500;

/** Web Locks need localhost or HTTPS. Without them each tab leads itself. */
const channel = navigator.locks ? new BroadcastChannel(namespace) : undefined;

export const randomId = () => crypto.getRandomValues(new BigUint64Array(1)).join();
export const thisTab = randomId();

/** One kind of message between tabs. A tab does not hear its own. */
export function topic<T>(name: string) {
  return {
    post: (body: T) => channel?.postMessage({ name, body }),
    listen: (listener: (body: T) => void) =>
      channel?.addEventListener("message", ({ data }) => data.name === name && listener(data.body)),
  };
}

/** The signal aborts when this tab stops leading. A returned promise settles once the task has started its work. */
type LeaderTask = (leadership: AbortSignal) => unknown;

const pings = topic<string>("ping");
const pongs = topic<string>("pong");
const unanswered = new Map<string, () => void>();
const leaderTasks: LeaderTask[] = [];
let lockRequest: AbortController | undefined;
let leadership: AbortSignal | undefined;
let tasksStarted: Promise<unknown> | undefined;

export const isLeader = () => leadership?.aborted === false;

/** Calls `task` each time that this tab becomes the leader. */
export function whenLeader(task: LeaderTask): void {
  leaderTasks.push(task);
  if (leadership && isLeader()) void task(leadership);
  if (!lockRequest) join();
}

/** Settles once a leader has received all that this tab has posted. If none answers, this tab becomes the leader. */
export async function reachLeader(): Promise<void> {
  if (!isLeader()) {
    const id = randomId();
    const timer = setInterval(() => requestLeadership({ steal: true }), leaderTimeoutMs);
    await new Promise<void>((answered) => {
      unanswered.set(id, answered);
      pings.post(id);
    });
    unanswered.delete(id);
    clearInterval(timer);
  }
  await tasksStarted;
}

/** Calls `listener` when the tab is closed, or has crashed. */
export function whenGone(tab: string, listener: () => void): void {
  void navigator.locks.request(`${namespace}.tab.${tab}`, { mode: "shared" }, listener);
}

/** Settles when other tabs can use {@link whenGone} on this one. */
export function holdTabLock(): Promise<void> {
  if (!channel) return Promise.resolve();
  return new Promise((held) => {
    void navigator.locks.request(`${namespace}.tab.${thisTab}`, () => new Promise(() => held()));
  });
}

/** Tells `listener` when this tab is about to be frozen or left, and when it is back. */
export function onSuspension(listener: (suspended: boolean) => void): void {
  document.addEventListener("freeze", () => listener(true));
  document.addEventListener("resume", () => listener(false));
  addEventListener("pagehide", () => listener(true));
  addEventListener("pageshow", (event) => event.persisted && listener(false));
}

function join(): void {
  pings.listen((id) => isLeader() && pongs.post(id));
  pongs.listen((id) => unanswered.get(id)?.());
  onSuspension((suspended) => (suspended ? lockRequest?.abort() : requestLeadership({ steal: false })));
  const check = () => document.visibilityState === "visible" && reachLeader();
  document.addEventListener("visibilitychange", check);
  setInterval(check, checkEveryMs);
  requestLeadership({ steal: false });
  void check();
}

function requestLeadership({ steal }: { steal: boolean }): void {
  lockRequest?.abort();
  lockRequest = new AbortController();
  const { signal } = lockRequest;
  const lead = async () => {
    if (signal.aborted) return;
    leadership = signal;
    tasksStarted = Promise.allSettled(leaderTasks.map((task) => task(signal)));
    for (const answered of unanswered.values()) answered();
    await new Promise((ended) => signal.addEventListener("abort", ended));
  };
  if (!channel) return void lead();
  navigator.locks.request(`${namespace}.leader`, steal ? { steal } : { signal }, lead).catch((error: Error) => {
    const stolen = error.name === "AbortError" && !signal.aborted;
    if (stolen) requestLeadership({ steal: false });
  });
}
