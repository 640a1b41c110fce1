/**
 * Sessions that any extension runs inside Pi's process. They load Easel as they load every package. There it takes no
 * link, and only tells the parent's copy of itself what the child does.
 */
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { currentStep, type Reader, type Reading, type StepMessage } from "./reader.ts";

/** bridge/history reads an entry of this type as the mark of a child's session. */
const CHILD_ENTRY_TYPE = "easel-child";

/** Where the parent listens. Each session has its own copy of this module, and its own event bus. */
const PARENT = Symbol.for("pi-easel.parent");

interface Parent {
  sessionId: string;
  /** When Pi opened it, in milliseconds since 1970. */
  opened: number;
  add(child: Reading): void;
}

const findParent = (): Parent | undefined => Reflect.get(globalThis, PARENT);

export const readInProcess: Reader = (pi, calls) => {
  const children = new Set<Reading>();
  pi.on("session_start", (_event, { sessionManager }) => {
    const add = (child: Reading): void => {
      if (!children.has(child) && calls.size === 1) [child.call] = calls.values();
      children.add(child);
    };
    Reflect.set(globalThis, PARENT, {
      sessionId: sessionManager.getSessionId(),
      opened: Date.now(),
      add,
    } satisfies Parent);
  });
  pi.on("session_shutdown", () => void Reflect.deleteProperty(globalThis, PARENT));
  return () => [...children];
};

/** All that Easel does in a child's session. */
export function reportToParent(pi: ExtensionAPI): void {
  const child: Reading = { id: "", label: "", state: "queued", cost: 0 };
  pi.on("session_start", (_event, { sessionManager }) => {
    const [parent, header] = [findParent(), sessionManager.getHeader()];
    // An older session is one of the user's own, which the extension has only opened.
    if (!parent || !header || Date.parse(header.timestamp) < parent.opened) return;
    pi.appendEntry(CHILD_ENTRY_TYPE, { version: 1, id: header.id, parentId: parent.sessionId });
  });
  pi.on("before_agent_start", (event) => {
    child.label ||= pi.getSessionName() ?? (event.messageType === "user" ? event.prompt : "");
  });
  pi.on("agent_start", (_event, ctx) => {
    const { sessionManager } = ctx;
    const stop = async (): Promise<void> => ctx.abort();
    Object.assign(child, {
      id: sessionManager.getSessionId(),
      state: "running",
      file: sessionManager.getSessionFile(),
      stop,
    });
    findParent()?.add(child);
  });
  let outcome: Reading["state"] = "done";
  pi.on("message_end", ({ message }) => {
    child.step = currentStep([message as StepMessage]);
    if (message.role !== "assistant") return;
    child.cost = (child.cost ?? 0) + message.usage.cost.total;
    outcome = message.stopReason === "error" ? "failed" : message.stopReason === "aborted" ? "stopped" : "done";
  });
  pi.on("agent_settled", () => {
    child.state = outcome;
  });
  pi.on("session_shutdown", () => {
    if (child.state === "running") child.state = "stopped";
  });
}
