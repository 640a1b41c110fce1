import { ChevronRight, Plus } from "lucide-react";
import { useState } from "react";
import type { Session } from "../../api/wire";
import { useAddress } from "../../state/address";
import { report } from "../../state/notices";
import { projectName } from "../../state/project-names";
import { IconButton } from "../../ui/IconButton";
import { t } from "../../ui/i18n";
import { createSession } from "../session/actions";
import { SessionLink } from "./SessionLink";

const firstShown = 8;
const moreShown = 30;
/** Projects further down start folded, which bounds what a long history draws. */
const unfoldedProjects = 4;

/** The sessions of `list` by project. The projects are those of `all` that is not archived, the latest work first. */
export default function Projects({ all, list }: { all: Session[]; list: Session[] }) {
  const inUse = all.filter(({ empty, time }) => !empty && !time.archived);
  const projects = new Set(inUse.sort((a, b) => b.time.updated - a.time.updated).map(({ project }) => project));
  const byProject = Map.groupBy(list, ({ project }) => project);
  return [...projects].map((project, at) => (
    <Project key={project} project={project} list={byProject.get(project) ?? []} recent={at < unfoldedProjects} />
  ));
}

function Project({ project, list, recent }: { project: string; list: Session[]; recent: boolean }) {
  const current = useAddress(({ session }) => session);
  const [toggled, setToggled] = useState<boolean>();
  const [limit, setLimit] = useState(firstShown);
  const name = projectName(project);
  const open = toggled ?? recent;
  const shown = list.filter(({ id }, at) => (open && at < limit) || id === current);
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
          <ChevronRight size={14} className="chevron" />
          <span className="clip">{name}</span>
          {!open && list.length > 0 && <small>{list.length}</small>}
        </button>
        <IconButton icon={Plus} label={t.sidebar.newIn(name)} onClick={() => createSession(project).catch(report)} />
      </div>
      <ul>
        {shown.map((session) => (
          <SessionLink key={session.id} session={session} current={session.id === current} />
        ))}
      </ul>
      {open && shown.length < list.length && (
        <button type="button" className="plain project-more" onClick={() => setLimit(limit + moreShown)}>
          {t.sidebar.olderSessions(list.length - shown.length)}
        </button>
      )}
    </section>
  );
}
