/** Tells the host which session this tab shows. That marks it as read, and keeps its notifications from being sent. */

import { request } from "../api/http";
import { onSuspension, thisTab } from "../api/shared/tabs";
import type { Session, SessionAttention, Viewing } from "../api/wire";
import { attention, useViewed } from "./attention";
import { useConnection } from "./connection";

let shown: Session | undefined;
let isSuspended = false;
let sequence = 0;
/** What the last report said, and the need that it answered. It is undefined if that report did not arrive. */
let reported: { viewing: Viewing; need?: SessionAttention } | undefined;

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
  const need = entry?.reason === "running" ? undefined : entry;
  const viewing: Viewing = {
    tab: thisTab,
    sequence: sequence + 1,
    sessionID: viewed?.id,
    updated: viewed?.time.updated,
  };
  const isSame =
    reported && reported.viewing.sessionID === viewing.sessionID && reported.viewing.updated === viewing.updated;
  if (isSame && (!need || need === reported?.need)) return;
  reported = { viewing, need };
  sequence = viewing.sequence;
  // With keepalive, the report of a tab that is being closed still arrives.
  request("/api/easel/attention/viewing", { method: "PUT", body: JSON.stringify(viewing), keepalive: true }).catch(
    () => {
      if (reported?.viewing === viewing) reported = undefined;
    },
  );
}
