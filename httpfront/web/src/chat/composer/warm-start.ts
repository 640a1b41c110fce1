import { useEffect } from "react";
import { api } from "../../api/routes";
import { useLiveQuery } from "../../state/live-query";
import { type ShownSession, useShown, useShownState } from "../../state/shown";
import { sessionOf } from "./draft-session";

/** The sessions for which a Pi has been requested, and has not started yet. */
const requested = new WeakSet<ShownSession>();

/**
 * Call when the user types. If no Pi holds the session, it asks the host for one, so that the prompt need not wait for
 * Pi to start. A failure is ignored: the prompt starts a Pi too, and reports what is wrong.
 */
export function warmStart(draftKey: string): Promise<void> {
  return requestPi(draftKey).catch(() => {});
}

/** Starts a new session's Pi at once if nothing else can tell its model, as in a folder where no Pi is running. */
export function useWarmStartForModel(draftKey: string): void {
  const state = useShownState();
  const shown = useShown();
  // The transcript is followed only while there is no model, so that a reply's deltas do not redraw the composer.
  const unknown = useLiveQuery(state && !state.model ? shown?.transcript.messages : undefined).value?.list.length === 0;
  useEffect(() => {
    if (unknown) void warmStart(draftKey);
  }, [unknown, draftKey]);
}

async function requestPi(draftKey: string): Promise<void> {
  const id = await sessionOf(draftKey);
  const shown = useShown.getState();
  if (shown?.id !== id) return;
  if (!shown.info.value) await shown.info.refresh();
  if (!shown.info.value || shown.info.value.holder || requested.has(shown)) return;

  requested.add(shown);
  const unsubscribe = shown.info.store.subscribe(({ value }) => {
    if (!value?.holder) return;
    requested.delete(shown);
    unsubscribe();
  });
  await api.warm(id);
}
