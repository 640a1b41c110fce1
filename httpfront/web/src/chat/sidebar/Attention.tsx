import { CheckCheck } from "lucide-react";
import { memo, type ReactNode, useEffect } from "react";
import { create, useStore } from "zustand";
import type { Session, SessionAttention } from "../../api/wire";
import { useAddress } from "../../state/address";
import { attention, showNextNeedingYou, useAttention } from "../../state/attention";
import { markRead } from "../../state/unread";
import { ChangeCount } from "../../ui/diff/ChangeCount";
import { translated } from "../../ui/explain";
import { IconButton } from "../../ui/IconButton";
import { t } from "../../ui/i18n";
import { titleOf } from "../session/title";
import { SessionLink } from "./SessionLink";
import "./attention.css";

/** Whether the sidebar has these groups now. A search's results take their place. */
const useInSidebar = create(() => false);

/** The top of the sidebar: the sessions of all projects that need the user, and those that are running. */
export function Attention() {
  const { needsYou, running, reasons } = useAttention();
  const finished = needsYou.filter(({ id }) => reasons.get(id) !== "asking");
  useEffect(() => {
    useInSidebar.setState(true);
    return () => useInSidebar.setState(false);
  }, []);
  return (
    <>
      <Group name={t.sidebar.needsYou} hint={t.sidebar.nextHint} list={needsYou}>
        {finished.length > 0 && (
          <IconButton icon={CheckCheck} label={t.sidebar.readAll} onClick={() => markRead(...finished)} />
        )}
      </Group>
      <Group name={t.sidebar.marks.running} list={running} />
    </>
  );
}

function Group({ name, hint, list, children }: { name: string; hint?: string; list: Session[]; children?: ReactNode }) {
  const current = useAddress(({ session }) => session);
  if (list.length === 0) return null;
  return (
    <section className="attention" aria-label={name}>
      <div className="attention-head">
        <h2 title={hint}>{name}</h2>
        <small className="grow">{list.length}</small>
        {children}
      </div>
      <ul>
        {list.map((session) => (
          <Row key={session.id} session={session} current={session.id === current} />
        ))}
      </ul>
    </section>
  );
}

const Row = memo(function Row({ session, current }: { session: Session; current: boolean }) {
  const entry = useStore(attention.store, ({ value }) => value?.get(session.id));
  const detail = entry?.reason && entry.reason !== "running" ? <Why {...entry} reason={entry.reason} /> : undefined;
  return <SessionLink session={session} current={current} withProject detail={detail} />;
});

/** The question, the error, or the size of the change and the start of the reply. */
function Why({
  reason,
  code,
  text = "",
  detail,
  change,
}: SessionAttention & { reason: "asking" | "error" | "unread" }) {
  const [line] = (code === "setup-failed" ? `${t.tasks.setupFailed}: ${text}` : translated(code, text, detail)).split(
    "\n",
  );
  return (
    <span className={`attention-why clip is-${reason}`} title={line}>
      {change && <ChangeCount {...change} />}
      {change && line && " · "}
      {line || (!change && t.sidebar.marks[reason])}
    </span>
  );
}

/** Stands in the header for the group "Needs you" while the sidebar does not show it, and leads to its next session. */
export function NeedsYouButton({ sidebarOpen }: { sidebarOpen: boolean }) {
  const isListed = useInSidebar() && sidebarOpen;
  const current = useAddress(({ session }) => session);
  const { needsYou, reasons } = useAttention();
  const others = needsYou.filter(({ id }) => id !== current);
  if (isListed || !others[0]) return null;
  return (
    <button
      type="button"
      className={`needs-you is-${reasons.get(others[0].id)}`}
      aria-label={`${t.sidebar.needsYou}: ${others.length}`}
      title={others.slice(0, 5).map(titleOf).join("\n")}
      onClick={showNextNeedingYou}
    >
      <span>
        <span className="needs-you-name">{t.sidebar.needsYou}</span> {others.length}
      </span>
    </button>
  );
}
