import { useEffect } from "react";
import { flushSync } from "react-dom";
import "./ui/ui.css";
import { Chat } from "./chat/Chat";
import { editorID } from "./chat/composer/Editor";
import { Header } from "./chat/Header";
import { createSession } from "./chat/session/actions";
import { Sidebar, searchID } from "./chat/sidebar/Sidebar";
import { useSidebar } from "./chat/sidebar/useSidebar";
import { Locked } from "./Locked";
import { Notices } from "./Notices";
import { PanelColumn } from "./PanelColumn";
import { showNextNeedingYou } from "./state/attention";
import { useConnection } from "./state/connection";
import { report } from "./state/notices";
import { CurrentDialog, openDialog } from "./ui/Dialog";
import { useShortcuts } from "./ui/useShortcuts";
import { usePanel } from "./workbench";
import "./app.css";

/** A text field takes the character, and a surface may have help of its own. */
function showKeysOnQuestionMark({ key, target, defaultPrevented }: KeyboardEvent): void {
  if (
    key !== "?" ||
    defaultPrevented ||
    (target as Element).closest("input, textarea, [contenteditable], .surface-document")
  )
    return;
  import("./KeysDialog").then(({ KeysDialog }) => openDialog(<KeysDialog />), report);
}

export function App() {
  const locked = useConnection((connection) => connection === "unauthorized");
  const panel = usePanel();
  const sidebar = useSidebar(panel.open, panel.maximized);
  const toggleSidebar = () => sidebar.setOpen(!sidebar.open);

  useShortcuts({
    K() {
      flushSync(() => sidebar.setOpen(true));
      document.getElementById(searchID)?.focus();
    },
    B: toggleSidebar,
    J: showNextNeedingYou,
    I: () => document.getElementById(editorID)?.focus(),
    ".": () => panel.setOpen(!panel.open),
    "\\": panel.toggleMaximized,
    "Shift+O": () => createSession().catch(report),
  });

  useEffect(() => {
    addEventListener("keydown", showKeysOnQuestionMark);
    return () => removeEventListener("keydown", showKeysOnQuestionMark);
  }, []);

  // The app stays mounted while locked, so that unsaved documents outlast a new secret.
  return (
    <>
      {locked && <Locked />}
      <div
        className="app"
        hidden={locked}
        data-drawer={sidebar.drawer || undefined}
        data-maximized={panel.maximized || undefined}
      >
        <Sidebar hidden={!sidebar.open} onDone={() => sidebar.drawer && sidebar.setOpen(false)} />
        {sidebar.drawer && sidebar.open && <div className="scrim" aria-hidden onClick={toggleSidebar} />}
        <main>
          <Header sidebarOpen={sidebar.open} toggleSidebar={toggleSidebar} />
          <Chat />
        </main>
        <PanelColumn />
        <Notices />
        <CurrentDialog />
      </div>
    </>
  );
}
