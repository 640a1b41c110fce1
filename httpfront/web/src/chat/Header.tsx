import { FileDiff, GitBranch, PanelLeft, PanelRight } from "lucide-react";
import { useEffect } from "react";
import { useAttention } from "../state/attention";
import { folderName } from "../state/instance";
import { useLiveQuery } from "../state/live-query";
import { isSubagents } from "../state/sessions";
import { useBusy, useShown, useShownInfo } from "../state/shown";
import { formatUsage } from "../ui/format";
import { IconButton } from "../ui/IconButton";
import { t } from "../ui/i18n";
import { usePanel } from "../workbench";
import { askBranch, titleOf } from "./session/dialogs";
import { SessionMenu } from "./session/SessionMenu";
import { openChanges } from "./transcript/TurnChanges";

export function Header({ sidebarOpen, toggleSidebar }: { sidebarOpen: boolean; toggleSidebar(): void }) {
  const session = useShownInfo();
  const busy = useBusy();
  const needYou = useAttention(({ needsYou }) => needsYou.length);
  const panel = usePanel();
  const lastTurnWithChanges = useLiveQuery(useShown()?.turns).value?.findLast(({ files }) => files > 0);
  const title = session && titleOf(session);

  useEffect(() => {
    const name = title ? `${busy ? "● " : ""}${title} · Easel` : "Easel";
    document.title = needYou > 0 ? `(${needYou}) ${name}` : name;
  }, [title, busy, needYou]);

  return (
    <header className="bar chat-header">
      <IconButton icon={PanelLeft} label={t.chat.sidebar} aria-expanded={sidebarOpen} onClick={toggleSidebar} />
      <div className="grow">
        <h1 className="clip">{title ?? "Easel"}</h1>
        {session && (
          <small className="clip" title={session.project}>
            {folderName(session.project)}
            {session.summary.tokens > 0 && ` · ${formatUsage(session.summary.tokens, session.summary.cost)}`}
          </small>
        )}
      </div>
      {session && (
        <>
          {lastTurnWithChanges && (
            <IconButton
              icon={FileDiff}
              label={t.chat.changes}
              onClick={() => openChanges(session.id, lastTurnWithChanges, true)}
            />
          )}
          {!isSubagents(session) && (
            <>
              <IconButton icon={GitBranch} label={t.session.branches} onClick={() => askBranch(session.id)} />
              <SessionMenu session={session} />
            </>
          )}
          <IconButton
            icon={PanelRight}
            label={t.chat.panel}
            aria-expanded={panel.open}
            onClick={() => panel.setOpen(!panel.open)}
          />
        </>
      )}
    </header>
  );
}
