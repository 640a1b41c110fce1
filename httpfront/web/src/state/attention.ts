import { create } from "zustand";
import type { Session } from "../api/wire";
import { navigate, useAddress } from "./address";
import { useConnection } from "./connection";
import { questions, sessions, waitingInTerminal } from "./sessions";
import { tasks } from "./tasks";
import { isUnread, useLastRead, useUnreadFailures } from "./unread";

/** Why a session needs the user, the most urgent first. */
const needs = ["asking", "error", "unread"] as const;

export type Reason = (typeof needs)[number] | "running";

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

const inputs = [
  sessions.store,
  questions.store,
  waitingInTerminal.store,
  tasks.store,
  useLastRead,
  useUnreadFailures,
  useConnection,
];
for (const input of inputs) input.subscribe(() => useAttention.setState(findAttention()));

/** Shows the session that follows the one on screen in `needsYou`, or else the first. */
export function showNextNeedingYou(): void {
  const { needsYou } = useAttention.getState();
  const at = needsYou.findIndex(({ id }) => id === useAddress.getState().session);
  const next = (at + 1) % needsYou.length;
  if (needsYou[next] && next !== at) navigate({ session: needsYou[next].id });
}

function findAttention(): Attention {
  const all = sessions.value ?? [];
  const reasons = new Map<string, Reason>();
  for (const session of all) {
    const reason = reasonFor(session);
    if (reason) reasons.set(session.id, reason);
  }
  const withReason = (reason: Reason) => all.filter(({ id }) => reasons.get(id) === reason);
  return {
    needsYou: needs.flatMap((need) => withReason(need).sort((a, b) => a.time.updated - b.time.updated)),
    running: withReason("running").sort((a, b) => a.time.created - b.time.created),
    reasons,
  };
}

function reasonFor(session: Session): Reason | undefined {
  const { id, status, holder } = session;
  if (questions.value?.some(({ sessionID }) => sessionID === id)) return "asking";
  if (holder?.kind === "terminal" && waitingInTerminal.value?.includes(id)) return "asking";
  const task = session.task && tasks.value?.find((listed) => listed.id === id);
  if (task && task.setup.state === "failed") return "asking";
  const isStarting = task && (task.folder === "preparing" || task.setup.state === "running");
  // Without a connection the page cannot know whether it still runs.
  if (status === "running" || isStarting) return useConnection.getState() === "lost" ? undefined : "running";
  if (useUnreadFailures.getState().ids.includes(id)) return "error";
  if (!isUnread(session, useLastRead.getState())) return undefined;
  return status === "error" ? "error" : "unread";
}
