import { discardProof, extendProof } from "../signIn";
import type { ServerEvent } from "../wire";
import { type ConnectionState, followStream } from "./stream";
import { isLeader, topic, whenLeader } from "./tabs";

export type { ConnectionState };

export interface EventSubscriber {
  onEvent(event: ServerEvent): void;
  onConnection(state: ConnectionState): void;
}

/** What the leader tells every tab. A tab whose own cursor is not `after` has missed something. */
interface Report {
  state: ConnectionState;
  after: string | undefined;
  cursor: string | undefined;
  events: ServerEvent[];
}

const reports = topic<Report>("events");
const requests = topic<"report" | "reconnect">("stream");
const subscribers = new Set<EventSubscriber>();
let state: ConnectionState = "connecting";
let cursor: string | undefined;
let connection: AbortController | undefined;
let started = false;

/**
 * Follows the one event stream that the browser's tabs share. Whenever this tab may have missed events, and first of
 * all, the subscriber gets `server.connected` with `resumed: false`.
 */
export function subscribeEvents(subscriber: EventSubscriber): () => void {
  subscribers.add(subscriber);
  subscriber.onConnection(state);
  if (cursor !== undefined) subscriber.onEvent(gap());
  if (!started) start();
  return () => subscribers.delete(subscriber);
}

/** Skips the wait before the next attempt. An open stream is resumed on a new connection, which proves it alive. */
export function reconnectNow(): void {
  if (isLeader()) connect();
  else requests.post("reconnect");
}

function start(): void {
  started = true;
  reports.listen((report) => isLeader() || receive(report));
  requests.listen((wanted) => {
    if (!isLeader()) return;
    // A new tab may have brought a link that signs the browser in again.
    if (wanted === "reconnect" || isDown()) connect();
    if (wanted === "report" && state === "open") announce(state, [], cursor);
  });
  whenLeader((leadership) => {
    leadership.addEventListener("abort", () => connection?.abort());
    connect();
  });
  addEventListener("online", () => isLeader() && connect());
  addEventListener("offline", () => isLeader() && connect());
  addEventListener("storage", () => isLeader() && state === "unauthorized" && connect());
  document.addEventListener("visibilitychange", () => isDown() && reconnectNow());
  requests.post("report");
}

const isDown = () => state === "lost" || state === "unauthorized";

function connect(): void {
  connection?.abort();
  if (cursor !== undefined) discardProof(); // the stream that vouched for the host has ended
  connection = new AbortController();
  void followStream(
    cursor ?? "",
    { onEvents: (events, next) => announce("open", events, next), onFailure: (down) => announce(down, [], cursor) },
    connection.signal,
  );
}

function announce(now: ConnectionState, events: ServerEvent[], next: string | undefined): void {
  const report = { state: now, after: cursor, cursor: next, events };
  reports.post(report);
  receive(report);
}

function receive(report: Report): void {
  if (report.state === "open") extendProof();
  else discardProof();
  if (report.state !== state) {
    state = report.state;
    tell((subscriber) => subscriber.onConnection(state));
  }
  if (state !== "open") return;
  const events = report.after === cursor ? report.events : [gap(), ...report.events];
  cursor = report.cursor;
  for (const event of events) tell((subscriber) => subscriber.onEvent(event));
}

/** One subscriber's failure must not end the stream that every tab depends on. */
function tell(call: (subscriber: EventSubscriber) => void): void {
  for (const subscriber of [...subscribers]) {
    try {
      call(subscriber);
    } catch (error) {
      reportError(error);
    }
  }
}

function gap(): ServerEvent {
  return { id: "", type: "server.connected", properties: { timestamp: Date.now(), resumed: false } };
}
