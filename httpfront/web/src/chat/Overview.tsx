import { File, GitBranch, Globe, type LucideIcon } from "lucide-react";
import { useEffect, useState } from "react";
import { get } from "../api/http";
import type { DevServer } from "../api/wire";
import { report } from "../state/notices";
import { t } from "../ui/i18n";
import { singleClick } from "../ui/single-click";
import { openFile, projectLinks } from "../workbench";
import { openChanges } from "./transcript/TurnChanges";
import "./overview.css";

const maxServers = 2;

interface Props {
  directory: string;
  /** Resolves with the id of the session on screen, once there is one. */
  session(): Promise<string>;
}

/** What there is to point at in a folder: its uncommitted changes, its running app and its recent files. */
export default function Overview({ directory, session }: Props) {
  const uncommitted = useOverview<number>("uncommitted", directory) ?? 0;
  const servers = useOverview<DevServer[]>("servers", directory) ?? [];
  const files = useOverview<string[]>("files", directory) ?? [];
  const inSession = (open: (id: string) => void) => () => session().then(open).catch(report);
  return (
    <>
      {(uncommitted > 0 || servers.length > 0) && (
        <ul className="overview" aria-label={t.overview.inProgress}>
          {uncommitted > 0 && (
            <Offer
              icon={GitBranch}
              label={t.overview.uncommitted}
              detail={t.overview.files(uncommitted)}
              open={inSession((id) => openChanges(id, "uncommitted"))}
            />
          )}
          {servers.slice(0, maxServers).map(({ url, program }) => (
            <Offer
              key={url}
              icon={Globe}
              label={t.overview.app}
              detail={[new URL(url).host, program].filter(Boolean).join(" · ")}
              open={inSession(() => projectLinks.open(`${url}/`))}
            />
          ))}
        </ul>
      )}
      {files.length > 0 && (
        <section>
          <h3>{t.overview.recent}</h3>
          <ul className="overview is-compact">
            {files.map((path) => (
              <Offer
                key={path}
                icon={File}
                label={path.slice(path.lastIndexOf("/") + 1)}
                detail={path.slice(0, Math.max(path.lastIndexOf("/"), 0))}
                open={inSession(() => openFile(path))}
              />
            ))}
          </ul>
        </section>
      )}
    </>
  );
}

function Offer({ icon: Icon, label, detail, open }: { icon: LucideIcon; label: string; detail: string; open(): void }) {
  return (
    <li>
      <button type="button" className="plain" onClick={singleClick(open)}>
        <Icon size={16} />
        <span className="clip">{label}</span>
        <small className="clip">{detail}</small>
      </button>
    </li>
  );
}

/** Asks again when the user comes back, since they may have started a server or saved a file meanwhile. */
function useOverview<T>(part: string, directory: string): T | undefined {
  const [value, setValue] = useState<T>();
  useEffect(() => {
    // An offer that cannot be made is left out. The user has asked for nothing yet.
    const load = () =>
      get<T>(`/api/easel/overview/${part}?${new URLSearchParams({ directory })}`).then(setValue, () => {});
    void load();
    addEventListener("focus", load);
    return () => removeEventListener("focus", load);
  }, [part, directory]);
  return value;
}
