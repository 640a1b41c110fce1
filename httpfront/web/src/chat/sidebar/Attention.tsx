import { CheckCheck } from "lucide-react";
import type { ReactNode } from "react";
import type { Session } from "../../api/wire";
import { useAddress } from "../../state/address";
import { useAttention } from "../../state/attention";
import { markRead } from "../../state/unread";
import { IconButton } from "../../ui/IconButton";
import { t } from "../../ui/i18n";
import { SessionLink } from "./SessionLink";

/** The top of the sidebar: the sessions of all projects that need the user, and those that are running. */
export function Attention() {
  const { needsYou, running, reasons } = useAttention();
  const finished = needsYou.filter(({ id }) => reasons.get(id) !== "asking");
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
          <SessionLink key={session.id} session={session} current={session.id === current} withProject />
        ))}
      </ul>
    </section>
  );
}
