import { lazy, Suspense, useMemo } from "react";
import { useAttention } from "../../state/attention";
import { useLiveQuery } from "../../state/live-query";
import { sessions } from "../../state/sessions";
import { t } from "../../ui/i18n";
import { Pending } from "../../ui/Pending";
import { groupSessions } from "./groups";
import { SessionGroup, Timeline } from "./Timeline";
import { showView, useView, views } from "./view";
import "../filters.css";

const Projects = lazy(() => import("./Projects"));

/** The sessions that neither need the user nor are running: the pinned ones, and then the list that the user chooses. */
export function SessionLists() {
  const { value, error } = useLiveQuery(sessions);
  const listedAbove = useAttention(({ reasons }) => reasons);
  const view = useView();
  const { pinned, others, archived } = useMemo(
    () => groupSessions((value ?? []).filter(({ id }) => !listedAbove.has(id))),
    [value, listedAbove],
  );
  if (!value) return <Pending error={error} />;
  if (value.every(({ empty }) => empty)) return <p className="stand-in">{t.sidebar.noSessions}</p>;
  return (
    <>
      {pinned.length > 0 && <SessionGroup name={t.sidebar.pinned} list={pinned} />}
      <div className="session-views filters">
        {views.map((name) => (
          <button
            key={name}
            type="button"
            className="plain"
            aria-pressed={name === view}
            onClick={() => showView(name)}
          >
            {t.sidebar.views[name]}
          </button>
        ))}
      </div>
      {view === "recent" && <Timeline list={others} by="updated" />}
      {view === "projects" && (
        <Suspense>
          <Projects all={value} list={others} />
        </Suspense>
      )}
      {view === "archived" && <Timeline list={archived} by="archived" />}
      {view === "archived" && archived.length === 0 && <p className="stand-in">{t.sidebar.noArchived}</p>}
    </>
  );
}
