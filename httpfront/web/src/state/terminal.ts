import type { ServerEvent } from "../api/wire";
import { navigate } from "./address";
import { instance } from "./instance";
import { useShown } from "./shown";

/** Follows a Pi to its next session, but only if the page shows the one that this Pi has just left. */
export function followPi({ type, properties }: ServerEvent): void {
  if (type !== "easel.terminal" && type !== "easel.worker") return;
  const { sessionID, previous } = properties;
  // A terminal has just attached. Only the host knows whether it is the one that `instance` describes.
  if (!previous) void instance.refresh();
  else if (previous !== sessionID && previous === useShown.getState()?.id) navigate({ session: sessionID });
}

/**
 * Runs `refresh`, which makes up for missed events, and follows the terminal if it left the session on screen
 * meanwhile. A new value of `instance` alone does not show that, since it may now describe another terminal.
 */
export async function followTerminalAcross(refresh: () => Promise<unknown>): Promise<void> {
  const shown = useShown.getState();
  const before = instance.value;
  const wasInTerminal = shown?.id === before?.sessionId && shown?.info.value?.holder?.kind === "terminal";
  await refresh();
  if (!shown || !wasInTerminal || shown !== useShown.getState()) return;
  const { value, error } = shown.info.store.getState();
  // A session that was never written to ends when its terminal leaves it.
  const left = error !== undefined || value?.holder?.kind !== "terminal";
  const { sessionId, cwd } = instance.value ?? {};
  if (left && sessionId && sessionId !== shown.id && cwd === before?.cwd) navigate({ session: sessionId });
}
