import { ChevronRight, Plus } from "lucide-react";
import { useMemo, useState } from "react";
import type { Session } from "../../api/wire";
import { useAddress } from "../../state/address";
import { useAttention } from "../../state/attention";
import { folderName, instance } from "../../state/instance";
import { useLiveQuery } from "../../state/live-query";
import { report } from "../../state/notices";
import { sessions } from "../../state/sessions";
import { IconButton } from "../../ui/IconButton";
import { t } from "../../ui/i18n";
import { Pending } from "../../ui/Pending";
import { createSession } from "../session/actions";
import { SessionLink } from "./SessionLink";

const firstShown = 6;
const moreShown = 30;
/** Projects further down start folded, which bounds what a long history draws. */
const unfoldedProjects = 8;

/** The sidecar's own project, then the others by their latest work. */
export function Projects() {
  const { value, error } = useLiveQuery(sessions);
  const own = useLiveQuery(instance).value?.cwd;
  const projects = useMemo(() => {
    const newestFirst = (value ?? []).toSorted((a, b) => b.time.updated - a.time.updated);
    const groups = [...Map.groupBy(newestFirst, ({ project }) => project)];
    return groups.sort(([a], [b]) => Number(b === own) - Number(a === own));
  }, [value, own]);

  if (!value) return <Pending error={error} />;
  if (projects.length === 0) return <p className="stand-in">{t.sidebar.noSessions}</p>;
  const byName = Map.groupBy(projects, ([project]) => folderName(project));
  return projects.map(([project, list], at) => {
    const name = folderName(project, byName.get(folderName(project))?.length === 1 ? 1 : 2);
    return <Project key={project} project={project} name={name} list={list} recent={at < unfoldedProjects} />;
  });
}

function Project({ project, name, list, recent }: { project: string; name: string; list: Session[]; recent: boolean }) {
  const current = useAddress(({ session }) => session);
  const [toggled, setToggled] = useState<boolean>();
  const [limit, setLimit] = useState(firstShown);
  const open = toggled ?? recent;
  const listedAbove = useAttention(({ reasons }) => reasons);
  const rest = list.filter(({ id }) => !listedAbove.has(id));
  const shown = rest.filter(({ id }, at) => (open && at < limit) || id === current);
  return (
    <section className="project">
      <div className="project-head">
        <button
          type="button"
          className="plain grow"
          title={project}
          aria-expanded={open}
          onClick={() => setToggled(!open)}
        >
          <span className="clip">{name}</span>
          <ChevronRight size={12} className="chevron" />
        </button>
        <IconButton icon={Plus} label={t.sidebar.newIn(name)} onClick={() => createSession(project).catch(report)} />
      </div>
      <ul>
        {shown.map((session) => (
          <SessionLink key={session.id} session={session} current={session.id === current} />
        ))}
      </ul>
      {open && shown.length < rest.length && (
        <button type="button" className="plain project-more" onClick={() => setLimit(limit + moreShown)}>
          {t.sidebar.moreSessions(rest.length - shown.length)}
        </button>
      )}
    </section>
  );
}
