/** The extension's side of the wire. rpc/protocol.go is the other, and explains each field. */
import type { ImageContent, TextContent } from "@earendil-works/pi-ai";

export const VERSION = 1;

export interface Target {
  sessionId: string;
}

export interface ModelRef {
  providerID: string;
  modelID: string;
}

export type Delivery = "steer" | "followUp";

export interface Queued {
  id: string;
  text: string;
  delivery: Delivery;
}

export interface State extends Target {
  file?: string;
  leafId?: string;
  lastId?: string;
  busy: boolean;
  compacting: boolean;
  queue: Queued[];
  waiting?: { kind: string; title: string };
  model?: ModelRef;
  thinking: string;
  thinkingLevels: string[];
  context?: { tokens: number | null; contextWindow: number; percent: number | null };
}

export type Progress =
  | { type: "reply_start"; message: { provider: string; model: string; timestamp: number } }
  | { type: "block"; index: number; block: { type: string; id?: string; name?: string; arguments?: unknown } }
  | { type: "delta"; index: number; delta: string }
  | { type: "tool"; callId: string; message?: { content: unknown } }
  | { type: "delivered"; inputId: string }
  | { type: "run_end" };

/** Stored with a message. Of its fields, the extension knows only the hidden text. */
export interface Detail {
  text: string;
}

export interface PreStepResult {
  tools?: boolean;
  mention?: string;
  images?: ImageContent[];
  detail?: Detail;
  warning?: string;
  refused?: boolean;
  taken?: boolean;
}

export interface Send extends Target {
  inputId: string;
  text: string;
  images?: ImageContent[];
  delivery: Delivery;
}

export interface Catalog {
  current?: ModelRef;
  models: {
    id: string;
    name: string;
    provider: string;
    providerName: string;
    api: string;
    contextWindow: number;
    maxTokens: number;
    reasoning: boolean;
    images: boolean;
    thinkingLevels: string[];
    cost: { input: number; output: number; cacheRead: number; cacheWrite: number };
  }[];
  tools: { name: string; description: string; parameters: unknown }[];
  commands: { name: string; description: string; source: string; path: string; scope: string }[];
}

export interface Selection {
  source: string;
  revision: number;
  resource: { path: string; display: string };
  elements: { id: string; type: string; [field: string]: unknown }[];
  images?: { elementId: string; mime: string; data: string }[];
}

export interface Operation {
  op: string;
  payload: Record<string, unknown>;
}

export interface Applied {
  resource: { path: string; display: string };
  created: string[];
  changed: string[];
  notes?: string[];
}

export interface SurfaceModule {
  id: string;
  modulePath: string;
}

export interface Call extends Target {
  callId: string;
}

/** What the extension tells the sidecar. */
export interface Notifications {
  "session/started": State & {
    cwd: string;
    sessionDir: string;
    created: number;
    trusted?: boolean;
    retryDelay?: number;
  };
  "session/changed": State;
  "session/entry": Target & { entry: unknown };
  "session/event": Target & Progress;
  "session/ended": Target;
  "surface/abort": Call;
}

/** What the extension asks of the sidecar. */
export interface Requests {
  initialize(params: {
    version: number;
    pid: number;
    mode: string;
    command: string[];
    extension: string;
    token?: string;
    port?: number;
  }): { version: number; url: string; recording?: boolean };
  "page/open"(params: { linkOnly: boolean }): { opened: boolean; sessionId: string };
  "agent/pre-step"(params: Target & { inputId: string; text: string; images?: ImageContent[] }): PreStepResult;
  "agent/step-ended"(params: Target): null;
  "session/claim"(params: { file: string }): null;
  "surface/tool"(params: Call & { name: string; arguments: unknown }): { content: (TextContent | ImageContent)[] };
  "surface/isLive"(params: Target): boolean;
  "surface/readSelections"(params: Call): Selection[];
  "surface/apply"(params: Call & { source: string; ops: Operation[] }): Applied;
  "surface/register"(params: SurfaceModule): null;
}

export type ParamsOf<M extends keyof Requests> = Parameters<Requests[M]>[0];
export type ResultOf<M extends keyof Requests> = ReturnType<Requests[M]>;

/** What the sidecar asks of the extension. */
export interface Methods {
  sendUserMessage(params: Send): Promise<{ disposition: "started" | "queued" | "handled" | "deferred" }>;
  "session/sync"(params: Target): void;
  "session/abort"(params: Target & { keepEditor?: boolean }): void;
  "session/rename"(params: Target & { name: string }): void;
  "session/configure"(params: Target & { model?: ModelRef; thinking?: string }): Promise<void>;
  "session/compact"(params: Target & { instructions?: string }): Promise<void>;
  "session/navigate"(params: Target & { entryId: string; revert?: string; from?: string }): Promise<void>;
  "session/fork"(params: Target & { leafId: string }): { file?: string };
  "session/reopen"(params: Target): Promise<void>;
  "session/leave"(params: Target & { reason: string }): Promise<void>;
  "session/warn"(params: Target & { message: string }): void;
  "catalog/list"(): Catalog;
}
