import type { Session } from "../../api/wire";
import { language, t } from "../../ui/i18n";

export interface Groups {
  /** In the order in which they were pinned, so that they keep their places. */
  pinned: Session[];
  /** The latest work first. */
  others: Session[];
  /** The one that was archived last first. */
  archived: Session[];
}

/** Puts each session in one group. An empty one is in none. */
export function groupSessions(all: Session[]): Groups {
  const groupOf = ({ empty, time }: Session) =>
    empty ? "empty" : time.archived ? "archived" : time.pinned ? "pinned" : "others";
  const { pinned = [], others = [], archived = [] } = Object.groupBy(all, groupOf);
  return {
    pinned: pinned.sort((a, b) => (a.time.pinned ?? 0) - (b.time.pinned ?? 0)),
    others: others.sort((a, b) => b.time.updated - a.time.updated),
    archived: archived.sort((a, b) => (b.time.archived ?? 0) - (a.time.archived ?? 0)),
  };
}

const month = new Intl.DateTimeFormat(language, { month: "long", year: "numeric" });

/** The heading under which a time is listed. Days begin at local midnight. */
export function periodOf(time: number, now = new Date()): string {
  const isWithin = (days: number) => time >= +new Date(now.getFullYear(), now.getMonth(), now.getDate() - days);
  if (isWithin(0)) return t.sidebar.periods.today;
  if (isWithin(1)) return t.sidebar.periods.yesterday;
  return isWithin(7) ? t.sidebar.periods.week : month.format(time);
}
