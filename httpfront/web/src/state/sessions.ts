import { isAbort } from "../api/failure";
import { api } from "../api/routes";
import type { Question, ServerEvent, Session } from "../api/wire";
import { LiveQuery } from "./live-query";
import { inPageLanguage } from "./own-question";

/** Every session of every project, in no order. */
export const sessions = new LiveQuery<Session[]>(async () => ({ value: await api.sessions() }), reduceSessions);

/** Other extensions' open dialogs and Easel's own questions, in terminals and workers, oldest first. */
export const questions = new LiveQuery<Question[]>(
  async () => ({ value: (await api.questions()).map(inPageLanguage) }),
  reduceQuestions,
);

/** A subagent's session is only read, from its parent's. One that the user has resumed in a terminal is like any other. */
export const isSubagents = (session: Session | undefined) => Boolean(session?.parentID && !session.holder);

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
  const info = event.type === "session.created" || event.type === "session.updated" ? event.properties.info : undefined;
  const isListed = event.type !== "session.deleted" && !isSubagents(info);
  if (known) return isListed ? list.with(at, reduceSession(known, event)) : list.toSpliced(at, 1);
  return info && isListed ? [...list, info] : list;
}

function reduceQuestions(list: Question[], { type, properties }: ServerEvent): Question[] {
  switch (type) {
    case "question.asked":
      return [...list.filter(({ id }) => id !== properties.id), inPageLanguage(properties)];
    case "question.replied":
    case "question.rejected":
      return list.filter(({ id }) => id !== properties.requestID);
    default:
      return list;
  }
}
