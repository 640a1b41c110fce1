import { create } from "zustand";
import { api } from "../api/routes";
import type { AttentionReason, ServerEvent, Session, SessionAttention } from "../api/wire";
import { navigate, useAddress } from "./address";
import { useConnection } from "./connection";
import { LiveQuery } from "./live-query";
import { sessions } from "./sessions";

/** Why a session needs the user, the most urgent first. */
const needs = ["asking", "error", "unread"] as const;

export type Reason = AttentionReason;

/** The host's word on each session that needs the user or is running, by its id. */
export const attention = new LiveQuery<ReadonlyMap<string, SessionAttention>>(
  async () => ({ value: new Map((await api.attention()).map((entry) => [entry.sessionID, entry])) }),
  reduceAttention,
);

/** The session that this tab shows while it is visible. */
export const useViewed = create<string | undefined>(() => undefined);

export interface Attention {
  /** By urgency, and then the one that has waited longest first. */
  needsYou: Session[];
  /** In the order of their creation, so that rows keep their places as replies arrive. */
  running: Session[];
  /** Why each of those sessions is listed, by its id. */
  reasons: ReadonlyMap<string, Reason>;
}

/** The sessions of all projects that need the user or are running. */
export const useAttention = create<Attention>(findAttention);

for (const input of [sessions.store, attention.store, useViewed, useConnection]) {
  input.subscribe(() => useAttention.setState(findAttention()));
}

/** Shows the session that follows the one on screen in `needsYou`, or else the first. */
export function showNextNeedingYou(): void {
  const { needsYou } = useAttention.getState();
  const at = needsYou.findIndex(({ id }) => id === useAddress.getState().session);
  const next = (at + 1) % needsYou.length;
  if (needsYou[next] && next !== at) navigate({ session: needsYou[next].id });
}

function reduceAttention(entries: ReadonlyMap<string, SessionAttention>, { type, properties }: ServerEvent) {
  if (type !== "easel.attention") return entries;
  const next = new Map(entries).set(properties.sessionID, properties);
  if (!properties.reason) next.delete(properties.sessionID);
  return next;
}

function findAttention(): Attention {
  const reasons = new Map<string, Reason>();
  const listed = (sessions.value ?? []).filter(({ id }) => {
    const reason = reasonFor(id);
    if (reason) reasons.set(id, reason);
    return reason;
  });
  const withReason = (reason: Reason) => listed.filter(({ id }) => reasons.get(id) === reason);
  return {
    needsYou: needs.flatMap((need) => withReason(need).sort((a, b) => a.time.updated - b.time.updated)),
    running: withReason("running").sort((a, b) => a.time.created - b.time.created),
    reasons,
  };
}

function reasonFor(id: string): Reason | undefined {
  const reason = attention.value?.get(id)?.reason;
  // Without a connection the page cannot know whether it still runs.
  if (reason === "running") return useConnection.getState() === "lost" ? undefined : reason;
  // The host is about to hear that the session on screen has been read.
  return reason === "asking" || id !== useViewed.getState() ? reason : undefined;
}
