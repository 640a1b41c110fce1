import { holdTabLock, onSuspension, reachLeader, thisTab, topic, whenGone } from "./tabs";

/** What a tab shows. Every tab keeps the presence of all the others, so that any can become the leader at once. */
export interface Presence {
  tab: string;
  sessionId: string | null;
  usedAt: number;
  /** A prompt from this tab is on its way. */
  sending: boolean;
}

const presences = topic<Presence>("presence");
const others = new Map<string, Presence>();
const own: Presence = { tab: thisTab, sessionId: null, usedAt: 0, sending: false };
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

/** Settles once the leader knows, so that the read for a prompt sent afterwards comes to this tab. */
export async function setSending(sending: boolean): Promise<void> {
  own.sending = sending;
  if (sending) own.usedAt = Date.now();
  await announce();
  if (sending) await reachLeader();
}

/** How long ago the user last touched this tab. The sidecar compares browsers by it. */
export const idleMs = (): number => Date.now() - own.usedAt;

export function shownSessions(): string[] {
  return [...new Set(everyone().flatMap(({ sessionId }) => sessionId ?? []))].sort();
}

/** The last used of the tabs that show the session. With `forPrompt`, a tab that is sending a prompt comes first. */
export function answeringTab(sessionId: string, forPrompt: boolean): string | undefined {
  return everyone()
    .filter((presence) => presence.sessionId === sessionId)
    .sort((a, b) => (forPrompt && Number(b.sending) - Number(a.sending)) || b.usedAt - a.usedAt)[0]?.tab;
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
