import { Circle, CircleAlert, CircleHelp, LoaderCircle, Terminal } from "lucide-react";
import { memo } from "react";
import type { Session } from "../api/chat";
import { words } from "../i18n";
import { titleOf } from "../session/dialogs";
import { SessionMenu } from "../session/SessionMenu";
import { linkTo } from "../state/address";
import { useConnection } from "../state/connection";
import { useMirror } from "../state/mirror";
import { questions } from "../state/sessions";
import { isUnread, useSeen } from "../state/unread";
import { formatTime } from "../ui/format";

const t = words({
  en: {
    asking: "Waiting for you",
    running: "Running",
    error: "Failed",
    unread: "Unread",
    terminal: "Open in a terminal",
  },
  zh: { asking: "等待你回答", running: "运行中", error: "失败", unread: "未读", terminal: "已在终端中打开" },
  pt: {
    asking: "Aguardando você",
    running: "Em execução",
    error: "Falhou",
    unread: "Não lida",
    terminal: "Aberta em um terminal",
  },
});

const icons = { asking: CircleHelp, running: LoaderCircle, error: CircleAlert, unread: Circle, terminal: Terminal };

export const SessionLink = memo(function SessionLink({ session, current }: { session: Session; current: boolean }) {
  const mark = useMark(session, current);
  const Icon = mark && icons[mark];
  return (
    <li className="session">
      <a href={linkTo({ session: session.id })} aria-current={current ? "page" : undefined} title={titleOf(session)}>
        {mark && Icon ? (
          <span className={`session-mark is-${mark}`} role="img" aria-label={t[mark]} title={t[mark]}>
            <Icon size={14} className={mark === "running" ? "spinner" : undefined} />
          </span>
        ) : (
          <span className="session-mark" />
        )}
        <span className="clip grow">{titleOf(session)}</span>
        <small>{formatTime(session.time.updated)}</small>
      </a>
      <SessionMenu session={session} />
    </li>
  );
});

function useMark(session: Session, current: boolean): keyof typeof icons | undefined {
  const asking = useMirror(questions).value?.some(({ sessionID }) => sessionID === session.id);
  const lost = useConnection((connection) => connection === "lost");
  const unread = useSeen((seen) => isUnread(session, seen));
  if (asking) return "asking";
  if (session.status === "running" && !lost) return "running";
  if (session.status === "error") return "error";
  if (unread && !current) return "unread";
  return session.holder?.kind === "terminal" ? "terminal" : undefined;
}
