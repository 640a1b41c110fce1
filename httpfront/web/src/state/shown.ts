import { create, createStore, useStore } from "zustand";
import { isAbort } from "../api/failure";
import { api } from "../api/routes";
import type {
  AgentEdit,
  Failure,
  GitHead,
  SentNote,
  ServerEvent,
  Session,
  SessionState,
  Subagent,
  TurnChanges,
} from "../api/wire";
import { translated } from "../ui/explain";
import { useConnection } from "./connection";
import { afterNextFrame } from "./frame";
import { LiveQuery, useLiveQuery } from "./live-query";
import { type Drawn, Renderings } from "./renderings";
import { reduceSession } from "./sessions";
import { Transcript } from "./transcript";

/** `failure` is why the last run ended, which no message records if Pi itself died. */
type State = SessionState & { failure?: Failure };

type Refreshable = { refresh(): Promise<void> };

/** The session on screen. Showing one only reads. */
export class ShownSession {
  readonly info: LiveQuery<Session>;
  readonly state: LiveQuery<State>;
  readonly transcript: Transcript;
  /** The turns that changed files. */
  readonly turns: LiveQuery<TurnChanges[]>;
  /** The agent's edits through a page. */
  readonly edits: LiveQuery<AgentEdit[]>;
  readonly notes: LiveQuery<SentNote[]>;
  readonly head: LiveQuery<GitHead>;
  readonly subagents: LiveQuery<Subagent[]>;
  readonly renderings: Renderings;
  /** Further queries, which are kept current for as long as they are in here. */
  readonly followers = new Set<Pick<LiveQuery<unknown>, "refresh" | "apply">>();

  constructor(readonly id: string) {
    this.info = new LiveQuery(async () => ({ value: await api.session(id) }), reduceSession);
    this.state = new LiveQuery<State>(async () => ({ value: await api.state(id) }), reduceState);
    this.transcript = new Transcript(id);
    const fetched = <T>(fetch: (id: string) => Promise<T>) =>
      new LiveQuery(
        async () => ({ value: await fetch(id) }),
        (value) => value,
      );
    this.turns = fetched(api.turns);
    this.edits = fetched(api.edits);
    this.notes = fetched(api.notes);
    this.head = fetched(api.head);
    this.subagents = new LiveQuery(async () => ({ value: await api.subagents(id) }), reduceSubagents);
    this.renderings = new Renderings(id, this.transcript);
  }

  async refresh(): Promise<void> {
    this.renderings.reset();
    await this.revalidate();
  }

  /** The first fetch. What the first frame needs goes ahead, so that nothing else delays it on the way or in the host. */
  async load(): Promise<void> {
    const urgent: Refreshable[] = [this.transcript.messages, this.info, this.state];
    await Promise.all(urgent.map((query) => query.refresh()));
    await afterNextFrame();
    await Promise.all(this.queries().map((query) => urgent.includes(query) || query.refresh()));
  }

  /** Fetches everything again, and takes nothing off the screen meanwhile. */
  async revalidate(): Promise<void> {
    this.renderings.invalidate();
    await Promise.all(this.queries().map((query) => query.refresh()));
  }

  apply(event: ServerEvent): void {
    if (event.properties.sessionID !== this.id) return;
    if (event.type === "easel.reset") return void this.refresh();
    this.applyWithoutFetching(event);
    for (const query of this.outdatedBy(event)) void query.refresh();
  }

  applyWithoutFetching(event: ServerEvent): void {
    for (const query of [...this.queries(), this.renderings]) query.apply(event);
  }

  /** The user may have committed, or changed branch, in another program. */
  async refreshGit(): Promise<void> {
    const before = this.head.value?.commit;
    await this.head.refresh();
    if (this.head.value?.commit !== before) await this.turns.refresh();
  }

  private outdatedBy({ type, properties }: ServerEvent): Refreshable[] {
    if (type === "easel.changes") return [this.turns, this.edits, this.notes, this.head];
    if (type === "session.idle") return [this.notes, { refresh: () => this.refreshGit() }];
    // A prompt may carry notes, and ends the run that answered earlier ones.
    const isPrompt = type === "message.updated" && properties.info.role === "user";
    return type === "easel.notes" || isPrompt ? [this.notes] : [];
  }

  private queries() {
    const { info, state, turns, edits, notes, head, subagents } = this;
    return [this.transcript.messages, info, state, turns, edits, notes, head, subagents, ...this.followers];
  }
}

function reduceState(state: State, { type, properties }: ServerEvent): State {
  switch (type) {
    case "easel.state":
      return { ...properties, failure: state.failure };
    case "session.status":
      return { ...state, status: properties.status };
    case "session.error": {
      const { error, code, detail } = properties;
      const data = { ...error.data, message: translated(code, error.data.message, detail) };
      return isAbort(error) ? state : { ...state, failure: { ...error, data } };
    }
    case "message.updated":
      return state.failure && properties.info.role === "user" ? { ...state, failure: undefined } : state;
    default:
      return state;
  }
}

function reduceSubagents(list: Subagent[], { type, properties }: ServerEvent): Subagent[] {
  if (type !== "easel.subagent") return list;
  const at = list.findIndex(({ id }) => id === properties.subagent.id);
  return at < 0 ? [...list, properties.subagent] : list.with(at, properties.subagent);
}

/** A note that has been sent again lives on in the later one. */
export const isOpen = ({ resolved, sentAgain }: SentNote): boolean => !resolved && !sentAgain;

export const useShown = create<ShownSession | undefined>(() => undefined);

export function useShownInfo(): Session | undefined {
  return useLiveQuery(useShown()?.info).value;
}

export function useShownState(): State | undefined {
  return useLiveQuery(useShown()?.state).value;
}

const nothingDrawn = createStore<Drawn>(() => ({ byPlace: new Map(), entries: [] }));

export function useDrawn<T>(select: (drawn: Drawn) => T): T {
  return useStore(useShown()?.renderings.store ?? nothingDrawn, select);
}

/** Whether Pi itself is at work, and not only a subagent. False while the connection is lost: the page cannot know, and must not look busy. */
export function useBusy(): boolean {
  const state = useShownState();
  const lost = useConnection((connection) => connection === "lost");
  return !lost && state !== undefined && ((state.status.type !== "idle" && !state.onlyBackground) || state.compacting);
}
