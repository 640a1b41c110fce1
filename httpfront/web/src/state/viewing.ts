/** Tells the host which session this tab shows. That marks it as read, and keeps its notifications from being sent. */

import { request } from "../api/http";
import { onSuspension, thisTab } from "../api/shared/tabs";
import type { Session, Viewing } from "../api/wire";
import { attention, useViewed } from "./attention";
import { useConnection } from "./connection";

let shown: Session | undefined;
let isSuspended = false;
let sequence = 0;
/** What the last report depended on. It is empty if that report did not arrive. */
let reported: unknown[] = [];

/** Call once. */
export function startViewing(): void {
  // The host asks in this way whether the tab is still there: it sends the session's entry again, and waits for a report.
  attention.store.subscribe(report);
  useConnection.subscribe(report);
  document.addEventListener("visibilitychange", report);
  onSuspension((now) => {
    isSuspended = now;
    report();
  });
}

export function showInTab(session: Session | undefined): void {
  shown = session;
  report();
}

function report(): void {
  const viewed = document.hidden || isSuspended || useConnection.getState() === "lost" ? undefined : shown;
  useViewed.setState(viewed?.id, true);
  const entry = viewed && attention.value?.get(viewed.id);
  const now = [viewed?.id, viewed?.time.updated, viewed?.status, entry];
  if (now.every((value, at) => value === reported[at])) return;
  reported = now;
  const viewing: Viewing = { tab: thisTab, sequence: ++sequence, sessionID: viewed?.id, updated: viewed?.time.updated };
  // With keepalive, the report of a tab that is being closed still arrives.
  request("/api/easel/attention/viewing", { method: "PUT", body: JSON.stringify(viewing), keepalive: true }).catch(
    () => {
      if (reported === now) reported = [];
    },
  );
}
