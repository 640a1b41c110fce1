import { create } from "zustand";
import { isAbort } from "../api/failure";
import { api } from "../api/routes";
import type { AgentEdit, Failure, ServerEvent, Session, SessionState, TurnChanges } from "../api/wire";
import { translated } from "../ui/explain";
import { useConnection } from "./connection";
import { LiveQuery, useLiveQuery } from "./live-query";
import { reduceSession } from "./sessions";
import { Transcript } from "./transcript";

/** `failure` is why the last run ended, which no message records if Pi itself died. */
type State = SessionState & { failure?: Failure };

/** The session on screen. Showing one only reads. */
export class ShownSession {
  readonly info: LiveQuery<Session>;
  readonly state: LiveQuery<State>;
  readonly transcript: Transcript;
  /** The turns that changed files. */
  readonly turns: LiveQuery<TurnChanges[]>;
  /** The agent's edits through a page. */
  readonly edits: LiveQuery<AgentEdit[]>;

  constructor(readonly id: string) {
    this.info = new LiveQuery(async () => ({ value: await api.session(id) }), reduceSession);
    this.state = new LiveQuery<State>(async () => ({ value: await api.state(id) }), reduceState);
    this.transcript = new Transcript(id);
    this.turns = new LiveQuery(
      async () => ({ value: await api.turns(id) }),
      (turns) => turns,
    );
    this.edits = new LiveQuery(
      async () => ({ value: await api.edits(id) }),
      (edits) => edits,
    );
  }

  async refresh(): Promise<void> {
    await Promise.all(this.queries().map((query) => query.refresh()));
  }

  apply(event: ServerEvent): void {
    if (event.properties.sessionID !== this.id) return;
    if (event.type === "easel.reset") void this.refresh();
    else if (event.type === "easel.changes") void Promise.all([this.turns.refresh(), this.edits.refresh()]);
    else for (const query of this.queries()) query.apply(event);
  }

  private queries() {
    return [this.transcript.messages, this.info, this.state, this.turns, this.edits];
  }
}

function reduceState(state: State, { type, properties }: ServerEvent): State {
  switch (type) {
    case "easel.state":
      return { ...properties, failure: state.failure };
    case "session.status":
      return { ...state, status: properties.status };
    case "session.error": {
      const { error, code } = properties;
      const data = { ...error.data, message: translated(code, error.data.message) };
      return isAbort(error) ? state : { ...state, failure: { ...error, data } };
    }
    case "message.updated":
      return state.failure && properties.info.role === "user" ? { ...state, failure: undefined } : state;
    default:
      return state;
  }
}

export const useShown = create<ShownSession | undefined>(() => undefined);

export function useShownInfo(): Session | undefined {
  return useLiveQuery(useShown()?.info).value;
}

export function useShownState(): State | undefined {
  return useLiveQuery(useShown()?.state).value;
}

/** False while the connection is lost: the page cannot know, and must not look busy. */
export function useBusy(): boolean {
  const state = useShownState();
  const lost = useConnection((connection) => connection === "lost");
  return !lost && state !== undefined && (state.status.type !== "idle" || state.compacting);
}
