import { create } from "zustand";
import { type Failure, isAbort, type ServerEvent, type Session, type SessionState } from "../api/chat";
import { api } from "../api/routes";
import { useConnection } from "./connection";
import { Mirror, useMirror } from "./mirror";
import { reduceSession } from "./sessions";
import { Transcript } from "./transcript";

/** `failure` is why the last run ended, which no message records if Pi itself died. */
type State = SessionState & { failure?: Failure };

/** The session on screen. Showing one only reads. */
export class ShownSession {
  readonly info: Mirror<Session>;
  readonly state: Mirror<State>;
  readonly transcript: Transcript;

  constructor(readonly id: string) {
    this.info = new Mirror(async () => ({ value: await api.session(id) }), reduceSession);
    this.state = new Mirror<State>(async () => ({ value: await api.state(id) }), reduceState);
    this.transcript = new Transcript(id);
  }

  refresh(): void {
    for (const mirror of this.mirrors()) void mirror.refresh();
  }

  apply(event: ServerEvent): void {
    if (event.properties.sessionID !== this.id) return;
    if (event.type === "easel.reset") this.refresh();
    else for (const mirror of this.mirrors()) mirror.apply(event);
  }

  private mirrors() {
    return [this.transcript.mirror, this.info, this.state];
  }
}

function reduceState(state: State, { type, properties }: ServerEvent): State {
  switch (type) {
    case "easel.state":
      return { ...properties, failure: state.failure };
    case "session.status":
      return { ...state, status: properties.status };
    case "session.error":
      return isAbort(properties.error) ? state : { ...state, failure: properties.error };
    case "message.updated":
      return state.failure && properties.info.role === "user" ? { ...state, failure: undefined } : state;
    default:
      return state;
  }
}

export const useShown = create<ShownSession | undefined>(() => undefined);

export function useShownInfo(): Session | undefined {
  return useMirror(useShown()?.info).value;
}

export function useShownState(): State | undefined {
  return useMirror(useShown()?.state).value;
}

/** False while the connection is lost: the page cannot know, and must not look busy. */
export function useBusy(): boolean {
  const state = useShownState();
  const lost = useConnection((connection) => connection === "lost");
  return !lost && state !== undefined && (state.status.type !== "idle" || state.compacting);
}
