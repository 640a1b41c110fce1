import { useCallback, useState } from "react";
import type { Session } from "../../api/wire";
import { useAddress } from "../../state/address";
import { periodOf } from "./groups";
import { SessionLink } from "./SessionLink";

/** More than a tall screen has room for. */
const pageSize = 40;

/** Sessions in the order of one of their times, under the names of periods. Rows are added as the user scrolls. */
export function Timeline({ list, by }: { list: Session[]; by: "updated" | "archived" }) {
  const current = useAddress(({ session }) => session);
  const [limit, setLimit] = useState(pageSize);
  const growWhenNear = useCallback((end: HTMLElement | null) => {
    if (!end) return;
    const observer = new IntersectionObserver(
      (entries) => entries.some(({ isIntersecting }) => isIntersecting) && setLimit((shown) => shown + pageSize),
      { root: end.closest(".session-list"), rootMargin: "400px" },
    );
    observer.observe(end);
    return () => observer.disconnect();
  }, []);
  const shown = list.filter(({ id }, at) => at < limit || id === current);
  return (
    <>
      {[...Map.groupBy(shown, ({ time }) => periodOf(time[by] ?? 0))].map(([period, sessions]) => (
        <SessionGroup key={period} name={period} list={sessions} />
      ))}
      {limit < list.length && <div key={limit} ref={growWhenNear} />}
    </>
  );
}

export function SessionGroup({ name, list }: { name: string; list: Session[] }) {
  const current = useAddress(({ session }) => session);
  return (
    <section className="session-group" aria-label={name}>
      <h2>{name}</h2>
      <ul>
        {list.map((session) => (
          <SessionLink key={session.id} session={session} current={session.id === current} withProject />
        ))}
      </ul>
    </section>
  );
}
