import { get, send } from "../../api/http";
import type {
  BringBackPreview,
  MeasuredTask,
  Session,
  SetupAction,
  SetupCommand,
  TasksBody,
  TerminalCommand,
  Transferred,
  Way,
} from "../../api/wire";

const session = (id: string) => `/api/easel/session/${encodeURIComponent(id)}`;
const task = (id: string) => `/api/easel/tasks/${encodeURIComponent(id)}`;
const setup = (directory: string) => `/api/easel/setup?${new URLSearchParams({ directory })}`;

/** An id is a session's. A task has that of its first session. */
export const taskApi = {
  setupCommand: (project: string) => get<SetupCommand>(setup(project)),
  confirmSetupCommand: (project: string, command: string) => send<SetupCommand>("PUT", setup(project), { command }),
  decideSetup: (id: string, action: SetupAction) => send("POST", `${session(id)}/setup`, { action }),

  start: (id: string, body: TasksBody) => send<Session[]>("POST", `${session(id)}/tasks`, body),
  ways: (id: string) => get<Way[]>(`${session(id)}/ways`),
  terminal: (id: string) => send<TerminalCommand>("POST", `${session(id)}/terminal`),

  preview: (id: string) => send<BringBackPreview>("POST", `${session(id)}/bring-back/preview`),
  bringBack: (id: string, expect: string) => send<Transferred>("POST", `${session(id)}/bring-back`, { expect }),
  mergeProject: (id: string, request: string) => send<Transferred>("POST", `${session(id)}/merge-project`, { request }),

  archive: (id: string) => send("POST", `${session(id)}/archive`),
  restore: (id: string) => send("POST", `${session(id)}/restore`),
  measure: (id: string) => send<MeasuredTask>("POST", `${task(id)}/measure`),
  untrash: (id: string) => send<Session>("POST", `${task(id)}/untrash`),
  purge: (id: string) => send("DELETE", task(id)),
};
