import { isAbort, type Question, type ServerEvent, type Session } from "../api/chat";
import { api } from "../api/routes";
import { Mirror } from "./mirror";

/** Every session of every project, in no order. */
export const sessions = new Mirror<Session[]>(async () => ({ value: await api.sessions() }), reduceSessions);

/** The dialogs that workers are waiting on. */
export const questions = new Mirror<Question[]>(async () => ({ value: await api.questions() }), reduceQuestions);

export function reduceSession(session: Session, { type, properties }: ServerEvent): Session {
  switch (type) {
    case "session.created":
    case "session.updated":
      return properties.info;
    case "session.status":
      if (properties.status.type !== "idle") return { ...session, status: "running" };
      return session.status === "running" ? { ...session, status: "idle" } : session;
    case "session.error":
      return isAbort(properties.error) ? session : { ...session, status: "error" };
    default:
      return session;
  }
}

function reduceSessions(list: Session[], event: ServerEvent): Session[] {
  if (!event.type.startsWith("session.")) return list;
  const at = list.findIndex(({ id }) => id === event.properties.sessionID);
  const known = list[at];
  if (known)
    return event.type === "session.deleted" ? list.toSpliced(at, 1) : list.with(at, reduceSession(known, event));
  return event.type === "session.created" || event.type === "session.updated" ? [...list, event.properties.info] : list;
}

function reduceQuestions(list: Question[], { type, properties }: ServerEvent): Question[] {
  switch (type) {
    case "question.asked":
      return [...list.filter(({ id }) => id !== properties.id), properties];
    case "question.replied":
    case "question.rejected":
      return list.filter(({ id }) => id !== properties.requestID);
    default:
      return list;
  }
}
