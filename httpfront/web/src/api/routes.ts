import { get, request, send } from "./http";
import type {
  AgentEdit,
  AttachedFile,
  BrowserMarks,
  Command,
  Draft,
  DraftBody,
  DraftImage,
  GitHead,
  Instance,
  Message,
  ModelChoice,
  ModelList,
  Moved,
  OwnerLink,
  Part,
  PromptBody,
  Question,
  ReadBody,
  Rendering,
  Review,
  SearchHit,
  SentNote,
  Session,
  SessionAttention,
  SessionState,
  SessionStats,
  SessionTime,
  ShellBody,
  Stopped,
  Subagent,
  Task,
  TreeNode,
  TurnChanges,
  Undone,
  UndoRequest,
} from "./wire";

export interface Page {
  messages: Message[];
  hasOlder: boolean;
  /** The last event that the page contains. */
  eventID?: string;
}

const query = (fields: Record<string, string | undefined>) =>
  `?${new URLSearchParams(Object.entries(fields).flatMap(([name, value]) => (value === undefined ? [] : [[name, value]])))}`;
const session = (id: string) => `/session/${encodeURIComponent(id)}`;
const easel = (id: string) => `/api/easel${session(id)}`;
const screen = (id: string, question: string) => `${easel(id)}/screen/${encodeURIComponent(question)}`;

export const api = {
  instance: (signal?: AbortSignal) => get<Instance>("/api/easel/instance", signal),
  search: (q: string, limit: number, signal: AbortSignal) =>
    get<SearchHit[]>(`/api/easel/search${query({ q, limit: `${limit}` })}`, signal),
  models: (directory: string) => get<ModelList>(`/api/easel/models${query({ directory })}`),
  commands: (directory: string) => get<Command[]>(`/command${query({ directory })}`),

  attention: () => get<SessionAttention[]>("/api/easel/attention"),
  markRead: (body: ReadBody) => send("PUT", "/api/easel/attention/read", body),
  importMarks: (marks: BrowserMarks) => send("POST", "/api/easel/attention/import", marks),

  tasks: () => get<Task[]>("/api/easel/tasks"),
  sessions: () => get<Session[]>("/session"),
  session: (id: string) => get<Session>(session(id)),
  create: (directory: string) => send<Session>("POST", `/session${query({ directory })}`),
  createOrReuse: (directory: string) => send<Session>("POST", `/session${query({ directory })}`, { reuse: true }),
  /** Each time switches its state on, and zero switches it off. */
  setTimes: (id: string, time: Pick<SessionTime, "pinned" | "archived">) =>
    send<Session>("PATCH", session(id), { time }),
  rename: (id: string, title: string) => send<Session>("PATCH", session(id), { title }),
  delete: (id: string) => send("DELETE", session(id)),
  fork: (id: string, messageID?: string) => send<Session>("POST", `${session(id)}/fork`, { messageID }),
  revert: (id: string, messageID: string, files: boolean) =>
    send<Moved>("POST", `${session(id)}/revert`, { messageID, files }),
  unrevert: (id: string) => send<Moved>("POST", `${session(id)}/unrevert`),
  storeRevert: (id: string, undoIDs: string[]) => send("PUT", `${easel(id)}/stored-revert`, undoIDs),
  compact: (id: string, instructions?: string) => send("POST", `${session(id)}/summarize`, { instructions }),
  tree: (id: string) => get<TreeNode[]>(`${easel(id)}/tree`),
  moveTo: (id: string, node: string, files: boolean) => send<Moved>("POST", `${easel(id)}/tree`, { id: node, files }),
  previewMove: (id: string, to: { messageID?: string; id?: string }) =>
    get<Review>(`${easel(id)}/tree/changes${query(to)}`),
  owner: (id: string) => send<OwnerLink>("POST", `${easel(id)}/owner`),

  turns: (id: string) => get<TurnChanges[]>(`${easel(id)}/turns`),
  head: (id: string) => get<GitHead>(`${easel(id)}/head`),
  notes: (id: string) => get<SentNote[]>(`${easel(id)}/notes`),
  edits: (id: string) => get<AgentEdit[]>(`${easel(id)}/edits`),
  undo: (id: string, what: UndoRequest) => send<Undone>("POST", `${easel(id)}/undo`, what),

  state: (id: string) => get<SessionState>(`${easel(id)}/state`),
  configure: (id: string, choice: ModelChoice & { next?: boolean }) =>
    send<SessionState>("POST", `${easel(id)}/model`, choice),
  warm: (id: string) => send("POST", `${easel(id)}/warm`),
  prompt: (id: string, prompt: PromptBody) => send("POST", `${session(id)}/prompt_async`, prompt),
  stop: (id: string) => send<Stopped>("POST", `${easel(id)}/stop`),
  withdraw: (id: string, prompt: string) => send<boolean>("POST", `${easel(id)}/withdraw`, { id: prompt }),
  queuedImage: (id: string, image: string) => get<DraftImage>(`${easel(id)}/queued-images/${image}`),
  draft: (id: string, since: number) => get<Draft>(`${easel(id)}/draft?since=${since}`),
  attach: async (id: string, body: File, signal: AbortSignal): Promise<AttachedFile> =>
    (await request(`${easel(id)}/attachments${query({ name: body.name })}`, { method: "POST", body, signal })).json(),
  saveDraft: (id: string, draft: DraftBody) => send<Draft>("PUT", `${easel(id)}/draft`, draft),

  shell: (id: string, body: ShellBody) => send("POST", `${session(id)}/shell`, body),
  reload: (id: string) => send("POST", `${easel(id)}/reload`),
  stats: (id: string) => get<SessionStats>(`${easel(id)}/stats`),
  export: async (id: string, format: string) => (await request(`${easel(id)}/export${query({ format })}`)).blob(),

  async page(id: string, limit: number, from: { before?: string; around?: string } = {}): Promise<Page> {
    const response = await request(`${session(id)}/message${query({ lean: "1", limit: `${limit}`, ...from })}`);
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
  async screen(id: string, question: string, columns: number): Promise<{ value: string[]; eventID?: string }> {
    const response = await request(`${screen(id, question)}?columns=${columns}`);
    return { value: await response.json(), eventID: response.headers.get("X-Event-Id") ?? undefined };
  },
  press: (id: string, question: string, keys: string[]) => send("POST", screen(id, question), { keys }),
  renderings: (id: string, from: string, to?: string) =>
    get<Rendering[]>(`${easel(id)}/renderings${query({ from, to })}`),
  subagents: (id: string) => get<Subagent[]>(`${easel(id)}/subagents`),
  stopSubagent: (id: string, subagent: string) => send("POST", `${easel(id)}/subagents/stop`, { id: subagent }),
};
