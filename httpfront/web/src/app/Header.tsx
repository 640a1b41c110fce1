import { GitBranch, PanelLeft, PanelRight } from "lucide-react";
import { useEffect } from "react";
import { words } from "../i18n";
import { askBranch, sessionWords, titleOf } from "../session/dialogs";
import { SessionMenu } from "../session/SessionMenu";
import { folderName } from "../state/instance";
import { useBusy, useShownInfo } from "../state/shown";
import { usePanel } from "../surface";
import { formatUsage } from "../ui/format";
import { IconButton } from "../ui/IconButton";

const t = words({
  en: { sidebar: "Sidebar", panel: "Files and surfaces" },
  zh: { sidebar: "侧边栏", panel: "文件与工作面" },
  pt: { sidebar: "Barra lateral", panel: "Arquivos e superfícies" },
});

export function Header({ sidebarOpen, toggleSidebar }: { sidebarOpen: boolean; toggleSidebar(): void }) {
  const session = useShownInfo();
  const busy = useBusy();
  const panel = usePanel();
  const title = session && titleOf(session);

  useEffect(() => {
    document.title = title ? `${busy ? "● " : ""}${title} · Easel` : "Easel";
  }, [title, busy]);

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
