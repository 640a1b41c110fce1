/**
 * A browser allows six connections to a host, so one tab, the leader, holds the event stream and the poll for all.
 * The leader is whoever holds a Web Lock. A tab gives it up before it is frozen, and a tab that the user is looking at
 * takes it from a leader that has stopped answering. Messages from one tab arrive in the order that it posted them.
 */

/** The number keeps tabs apart that were loaded from builds with different messages. */
const namespace = "easel.1";
const checkEveryMs = 3000;
const leaderPatienceMs = 1500;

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

/** The signal ends the term. The result, if a promise, settles when the work has been taken over. */
type Duty = (term: AbortSignal) => unknown;

const pings = topic<string>("ping");
const pongs = topic<string>("pong");
const unanswered = new Map<string, () => void>();
const duties: Duty[] = [];
let candidacy: AbortController | undefined;
let term: AbortSignal | undefined;
let atWork: Promise<unknown> | undefined;

export const isLeader = () => term?.aborted === false;

/** Calls `duty` each time that this tab becomes the leader. */
export function whenLeader(duty: Duty): void {
  duties.push(duty);
  if (term && isLeader()) void duty(term);
  if (!candidacy) join();
}

/** Settles once a leader, this tab if need be, is at work and has heard all that this tab has posted. */
export async function reachLeader(): Promise<void> {
  if (!isLeader()) {
    const id = randomId();
    const timer = setInterval(() => stand({ steal: true }), leaderPatienceMs);
    await new Promise<void>((answered) => {
      unanswered.set(id, answered);
      pings.post(id);
    });
    unanswered.delete(id);
    clearInterval(timer);
  }
  await atWork;
}

/** Calls `listener` when the tab is closed, or has crashed. */
export function whenGone(tab: string, listener: () => void): void {
  void navigator.locks.request(`${namespace}.tab.${tab}`, { mode: "shared" }, listener);
}

/** Settles when other tabs can use {@link whenGone} on this one. */
export function beAlive(): Promise<void> {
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
  onSuspension((suspended) => (suspended ? candidacy?.abort() : stand({ steal: false })));
  const check = () => document.visibilityState === "visible" && reachLeader();
  document.addEventListener("visibilitychange", check);
  setInterval(check, checkEveryMs);
  stand({ steal: false });
  check();
}

function stand({ steal }: { steal: boolean }): void {
  candidacy?.abort();
  candidacy = new AbortController();
  const { signal } = candidacy;
  const lead = async () => {
    if (signal.aborted) return;
    term = signal;
    atWork = Promise.allSettled(duties.map((duty) => duty(signal)));
    for (const answered of unanswered.values()) answered();
    await new Promise((ended) => signal.addEventListener("abort", ended));
  };
  if (!channel) return void lead();
  navigator.locks.request(`${namespace}.leader`, steal ? { steal } : { signal }, lead).catch((error: Error) => {
    const stolen = error.name === "AbortError" && !signal.aborted;
    if (stolen) stand({ steal: false });
  });
}
