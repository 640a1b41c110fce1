import { FileDiff, GitBranch, MessageSquareDot, PanelLeft, PanelRight, Signpost } from "lucide-react";
import { useEffect } from "react";
import { useAttention } from "../state/attention";
import { folderName } from "../state/instance";
import { useLiveQuery } from "../state/live-query";
import { isSubagents } from "../state/sessions";
import { isOpen, useBusy, useShown, useShownInfo } from "../state/shown";
import { formatUsage } from "../ui/format";
import { IconButton } from "../ui/IconButton";
import { t } from "../ui/i18n";
import { showOpenNotes, usePanel } from "../workbench";
import { askBranch } from "./session/dialogs";
import { SessionMenu } from "./session/SessionMenu";
import { titleOf } from "./session/title";
import { NeedsYouButton } from "./sidebar/Attention";
import { openChanges } from "./transcript/TurnChanges";
import "./header.css";

export function Header({ sidebarOpen, toggleSidebar }: { sidebarOpen: boolean; toggleSidebar(): void }) {
  const session = useShownInfo();
  const busy = useBusy();
  const needYou = useAttention(({ needsYou }) => needsYou.length);
  const panel = usePanel();
  const lastTurnWithChanges = useLiveQuery(useShown()?.turns).value?.findLast(({ files }) => files > 0);
  const head = useLiveQuery(useShown()?.head).value;
  const openNotes = useLiveQuery(useShown()?.notes).value?.filter(isOpen).length;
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
          <small className="chat-place">
            <span className="clip" title={session.project}>
              {folderName(session.project)}
            </span>
            {head?.inRepository && (
              <button
                type="button"
                className="plain"
                title={t.chat.uncommitted}
                onClick={() => openChanges(session.id, "uncommitted")}
              >
                <GitBranch size={12} />
                <span className="clip">{head.branch ?? head.commit?.slice(0, 7)}</span>
              </button>
            )}
            {session.summary.tokens > 0 && (
              <span className="clip chat-usage"> · {formatUsage(session.summary.tokens, session.summary.cost)}</span>
            )}
          </small>
        )}
      </div>
      <NeedsYouButton sidebarOpen={sidebarOpen} />
      {session && (
        <>
          {Boolean(openNotes) && (
            <button
              type="button"
              className="plain setting"
              title={t.receipts.open(openNotes ?? 0)}
              aria-label={t.receipts.open(openNotes ?? 0)}
              onClick={() => showOpenNotes(session.id)}
            >
              <MessageSquareDot size={16} /> {openNotes}
            </button>
          )}
          {lastTurnWithChanges && (
            <IconButton
              icon={FileDiff}
              label={t.chat.changes}
              onClick={() => openChanges(session.id, "session", lastTurnWithChanges.messageID)}
            />
          )}
          {!isSubagents(session) && (
            <>
              <IconButton
                icon={Signpost}
                className="chat-branches"
                label={t.session.branches}
                onClick={() => askBranch(session.id)}
              />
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
