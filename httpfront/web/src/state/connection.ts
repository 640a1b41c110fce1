import { create } from "zustand";
import { isUnauthorized } from "../api/fetch";
import { api } from "../api/routes";
import { reconnectNow } from "../api/shared/events";

/** `buffered`: requests are answered but events are not delivered, as behind a proxy that holds responses back. */
export type Connection = "connecting" | "open" | "lost" | "buffered" | "unauthorized";

export const useConnection = create<Connection>(() => "connecting");

const probeInterval = 2000;
/** The first answer only prompts a new attempt at the stream, which then has time to succeed. */
const answersUntilBuffered = 3;

/** Tells an absent server from a held-back stream, by making requests for as long as no stream delivers. */
export class ConnectionWatch {
  private streaming = false;
  private probing = false;

  /** `poll` is called at intervals, in place of the events, while a proxy holds them back. */
  constructor(private readonly poll: () => void) {}

  delivering(): void {
    this.streaming = true;
    useConnection.setState("open");
  }

  interrupted(): void {
    if (this.streaming) useConnection.setState("lost");
    this.streaming = false;
    void this.probe();
  }

  private async probe(): Promise<void> {
    if (this.probing) return;
    this.probing = true;
    let answers = 0;
    for (;;) {
      await new Promise((resolve) => setTimeout(resolve, probeInterval));
      const failure = this.streaming ? undefined : await ask();
      if (this.streaming) break;
      answers = failure ? 0 : answers + 1;
      if (failure) useConnection.setState(failure);
      if (answers === 1) reconnectNow();
      if (answers >= answersUntilBuffered) {
        useConnection.setState("buffered");
        this.poll();
      }
    }
    this.probing = false;
  }
}

async function ask(): Promise<"lost" | "unauthorized" | undefined> {
  try {
    await api.instance(AbortSignal.timeout(2 * probeInterval));
    return undefined;
  } catch (error) {
    return isUnauthorized(error) ? "unauthorized" : "lost";
  }
}
