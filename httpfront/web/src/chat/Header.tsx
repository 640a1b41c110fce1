import { FileDiff, GitBranch, PanelLeft, PanelRight } from "lucide-react";
import { useEffect } from "react";
import { useAttention } from "../state/attention";
import { folderName } from "../state/instance";
import { useLiveQuery } from "../state/live-query";
import { useBusy, useShown, useShownInfo } from "../state/shown";
import { formatUsage } from "../ui/format";
import { IconButton } from "../ui/IconButton";
import { words } from "../ui/i18n";
import { usePanel } from "../workbench";
import { askBranch, sessionWords, titleOf } from "./session/dialogs";
import { SessionMenu } from "./session/SessionMenu";
import { openChanges } from "./transcript/TurnChanges";

const t = words({
  en: { sidebar: "Sidebar", panel: "Files and surfaces", changes: "Changes in this session" },
  zh: { sidebar: "侧边栏", panel: "文件与工作面", changes: "此会话的改动" },
  pt: { sidebar: "Barra lateral", panel: "Arquivos e superfícies", changes: "Mudanças nesta sessão" },
});

export function Header({ sidebarOpen, toggleSidebar }: { sidebarOpen: boolean; toggleSidebar(): void }) {
  const session = useShownInfo();
  const busy = useBusy();
  const needYou = useAttention(({ needsYou }) => needsYou.length);
  const panel = usePanel();
  const lastChange = useLiveQuery(useShown()?.turns).value?.findLast(({ files }) => files > 0);
  const title = session && titleOf(session);

  useEffect(() => {
    const name = title ? `${busy ? "● " : ""}${title} · Easel` : "Easel";
    document.title = needYou > 0 ? `(${needYou}) ${name}` : name;
  }, [title, busy, needYou]);

  return (
    <header className="bar chat-header">
      <IconButton icon={PanelLeft} label={t.sidebar} aria-expanded={sidebarOpen} onClick={toggleSidebar} />
      <div className="grow">
        <h1 className="clip">{title ?? "Easel"}</h1>
        {session && (
          <small className="clip" title={session.directory}>
            {folderName(session.directory)}
            {session.summary.tokens > 0 && ` · ${formatUsage(session.summary.tokens, session.summary.cost)}`}
          </small>
        )}
      </div>
      {session && (
        <>
          {lastChange && (
            <IconButton icon={FileDiff} label={t.changes} onClick={() => openChanges(session.id, lastChange, true)} />
          )}
          <IconButton icon={GitBranch} label={sessionWords.branches} onClick={() => askBranch(session.id)} />
          <SessionMenu session={session} />
          <IconButton
            icon={PanelRight}
            label={t.panel}
            aria-expanded={panel.open}
            onClick={() => panel.setOpen(!panel.open)}
          />
        </>
      )}
    </header>
  );
}
