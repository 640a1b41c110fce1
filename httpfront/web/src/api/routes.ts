import type {
  Command,
  Delivery,
  Instance,
  Message,
  ModelRef,
  Part,
  Provider,
  Question,
  SearchHit,
  Session,
  SessionState,
  TreeNode,
} from "./chat";
import { get, request, send } from "./http";

export interface Page {
  messages: Message[];
  hasOlder: boolean;
  /** The last event that the page contains. */
  eventID?: string;
}

export interface Prompt {
  parts: ({ type: "text"; text: string } | { type: "file"; mime: string; filename?: string; url: string })[];
  messageID: string;
  delivery: Delivery;
  clientId: string;
  language: string;
}

const query = (fields: Record<string, string>) => `?${new URLSearchParams(fields)}`;
const session = (id: string) => `/session/${encodeURIComponent(id)}`;
const easel = (id: string) => `/api/easel${session(id)}`;

export const api = {
  instance: (signal?: AbortSignal) => get<Instance>("/api/easel/instance", signal),
  search: (q: string, signal: AbortSignal) => get<SearchHit[]>(`/api/easel/search${query({ q, limit: "50" })}`, signal),
  providers: (directory: string) => get<{ providers: Provider[] }>(`/config/providers${query({ directory })}`),
  commands: (directory: string) => get<Command[]>(`/command${query({ directory })}`),

  sessions: () => get<Session[]>("/session"),
  session: (id: string) => get<Session>(session(id)),
  create: (directory: string) => send<Session>("POST", `/session${query({ directory })}`),
  rename: (id: string, title: string) => send<Session>("PATCH", session(id), { title }),
  delete: (id: string) => send("DELETE", session(id)),
  fork: (id: string, messageID?: string) => send<Session>("POST", `${session(id)}/fork`, { messageID }),
  revert: (id: string, messageID: string) => send<Session>("POST", `${session(id)}/revert`, { messageID }),
  unrevert: (id: string) => send<Session>("POST", `${session(id)}/unrevert`),
  compact: (id: string, instructions?: string) => send("POST", `${session(id)}/summarize`, { instructions }),
  tree: (id: string) => get<TreeNode[]>(`${easel(id)}/tree`),
  moveTo: (id: string, node: string) => send<Session>("POST", `${easel(id)}/tree`, { id: node }),
  owner: (id: string) => send<{ link: string }>("POST", `${easel(id)}/owner`),

  state: (id: string) => get<SessionState>(`${easel(id)}/state`),
  configure: (id: string, choice: { model?: ModelRef; thinking?: string }) =>
    send<SessionState>("POST", `${easel(id)}/model`, choice),
  prompt: (id: string, prompt: Prompt) => send("POST", `${session(id)}/prompt_async`, prompt),
  stop: (id: string) => send<{ queued: string[] }>("POST", `${easel(id)}/stop`),

  async page(id: string, limit: number, before?: string): Promise<Page> {
    const response = await request(
      `${session(id)}/message${query({ lean: "1", limit: `${limit}`, ...(before && { before }) })}`,
    );
    return {
      messages: await response.json(),
      hasOlder: response.headers.has("X-Next-Cursor"),
      eventID: response.headers.get("X-Event-Id") ?? undefined,
    };
  },
  whole: <P extends Part>(part: P) => get<P>(`${easel(part.sessionID)}/part/${encodeURIComponent(part.id)}`),

  questions: () => get<Question[]>("/question"),
  answer: (id: string, text: string) =>
    send("POST", `/question/${encodeURIComponent(id)}/reply`, { answers: [[text]] }),
  dismiss: (id: string) => send("POST", `/question/${encodeURIComponent(id)}/reject`),
};
