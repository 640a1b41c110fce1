import { FolderOpen } from "lucide-react";
import { lazy, Suspense } from "react";
import { folderName, instance } from "../state/instance";
import { useLiveQuery } from "../state/live-query";
import { report } from "../state/notices";
import { useShownInfo } from "../state/shown";
import { t } from "../ui/i18n";
import { usePanel } from "../workbench";
import { createSession } from "./session/actions";
import "./first-screen.css";

const Overview = lazy(() => import("./Overview"));

/** What stands in place of a conversation that has yet to begin. */
export function FirstScreen() {
  const shown = useShownInfo();
  const own = useLiveQuery(instance).value?.cwd;
  const panel = usePanel();
  const directory = shown?.directory ?? own;
  if (!directory) return <div className="splash" />;

  const session = async () => shown?.id ?? createSession();
  return (
    <div className="first-screen">
      <header>
        <h2>{t.chat.greeting(folderName(shown?.project ?? directory))}</h2>
        <p>{t.chat.hint}</p>
      </header>
      <Suspense>
        <Overview key={directory} directory={directory} session={session} />
      </Suspense>
      {!panel.open && (
        <button type="button" className="plain" onClick={() => session().then(() => panel.setOpen(true), report)}>
          <FolderOpen size={16} /> {t.chat.openPanel}
        </button>
      )}
    </div>
  );
}
