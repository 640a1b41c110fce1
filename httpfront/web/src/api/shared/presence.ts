import { holdTabLock, onSuspension, thisTab, topic, whenGone } from "./tabs";

/** What a tab shows. Every tab keeps the presence of all the others, so that any can become the leader at once. */
export interface Presence {
  tab: string;
  sessionId: string | null;
  usedAt: number;
}

const presences = topic<Presence>("presence");
const others = new Map<string, Presence>();
const own: Presence = { tab: thisTab, sessionId: null, usedAt: 0 };
let suspended = false;
let alive: Promise<void> | undefined;
let onUpdate = () => {};

/** Starts telling other tabs of this one. `listener` hears of every update from any tab. */
export function sharePresence(listener: () => void): void {
  onUpdate = listener;
  alive = holdTabLock();
  presences.listen((presence) => {
    if (!others.has(presence.tab)) trackTab(presence.tab);
    others.set(presence.tab, presence);
    onUpdate();
  });
  onSuspension((now) => {
    suspended = now;
    void announce();
  });
  for (const type of ["pointerdown", "keydown"]) addEventListener(type, markUsed, { capture: true });
  addEventListener("focus", markUsed);
  document.addEventListener("visibilitychange", markUsed);
  if (document.visibilityState === "visible") own.usedAt = Date.now();
  void announce();
}

export function setShownSession(sessionId: string | null): void {
  own.sessionId = sessionId;
  void announce();
}

/** How long ago the user last touched this tab. The sidecar compares browsers by it. */
export const idleMs = (): number => Date.now() - own.usedAt;

export function shownSessions(): string[] {
  return [...new Set(everyone().flatMap(({ sessionId }) => sessionId ?? []))].sort();
}

/** The last used of the tabs that show the session. */
export function answeringTab(sessionId: string): string | undefined {
  return everyone()
    .filter((presence) => presence.sessionId === sessionId)
    .sort((a, b) => b.usedAt - a.usedAt)[0]?.tab;
}

/** The last used of the tabs that are running, whatever it shows. */
export const lastUsedTab = (): string => everyone().reduce((a, b) => (b.usedAt > a.usedAt ? b : a)).tab;

const current = (): Presence => (suspended ? { ...own, sessionId: null, usedAt: -1 } : own);
const everyone = () => [current(), ...others.values()];

async function announce(): Promise<void> {
  onUpdate();
  await alive;
  presences.post(current());
}

function trackTab(tab: string): void {
  whenGone(tab, () => {
    others.delete(tab);
    onUpdate();
  });
  void announce();
}

function markUsed(): void {
  const overtaken = [...others.values()].some((other) => other.usedAt >= own.usedAt);
  if (document.visibilityState !== "visible") return;
  own.usedAt = Date.now();
  if (overtaken) void announce();
}
