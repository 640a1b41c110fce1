import { createParser } from "eventsource-parser";
import { isUnauthorized } from "../fetch";
import { request } from "../http";
import type { ServerEvent } from "../wire";

export type ConnectionState = "connecting" | "open" | "lost" | "unauthorized";

export interface StreamListener {
  /** `cursor` is the Last-Event-ID that follows these events. */
  onEvents(events: ServerEvent[], cursor: string): void;
  onFailure(state: "lost" | "unauthorized"): void;
}

/** The sidecar sends a heartbeat every 5 seconds. */
const silenceMs = 7500;

export const retryDelayMs = (failures: number) => Math.min(125 * 2 ** failures, 3000);

/** Reads the event stream from `cursor` on, reconnecting for as long as it takes, until the signal aborts. */
export async function followStream(cursor: string, listener: StreamListener, stop: AbortSignal): Promise<void> {
  let failures = 0;
  while (!stop.aborted) {
    const failure = await readStream(cursor, stop, (events, lastId = cursor) => {
      failures = 0;
      cursor = lastId;
      listener.onEvents(events, cursor);
    }).catch((error: unknown) => error);
    if (stop.aborted) return;
    listener.onFailure(isUnauthorized(failure) ? "unauthorized" : "lost");
    await new Promise((resolve) => setTimeout(resolve, retryDelayMs(++failures)));
  }
}

async function readStream(
  cursor: string,
  stop: AbortSignal,
  deliver: (events: ServerEvent[], lastId: string | undefined) => void,
): Promise<void> {
  const hangUp = new AbortController();
  let silence = setTimeout(() => hangUp.abort(), silenceMs);
  try {
    const response = await request("/global/event", {
      headers: { "X-Easel-Lean": "1", ...(cursor && { "Last-Event-ID": cursor }) },
      cache: "no-store",
      signal: AbortSignal.any([stop, hangUp.signal]),
    });
    const events: ServerEvent[] = [];
    let lastId: string | undefined;
    const parser = createParser({
      onEvent({ id, data }) {
        lastId = id ?? lastId;
        events.push(JSON.parse(data).payload);
      },
    });
    const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
    for (let chunk = await reader?.read(); chunk?.value && !stop.aborted; chunk = await reader?.read()) {
      clearTimeout(silence);
      silence = setTimeout(() => hangUp.abort(), silenceMs);
      parser.feed(chunk.value);
      if (events.length > 0) deliver(events.splice(0), lastId);
    }
  } finally {
    clearTimeout(silence);
    hangUp.abort();
  }
}
