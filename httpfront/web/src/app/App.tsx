import { flushSync } from "react-dom";
import "../ui/ui.css";
import { editorID } from "../composer/Editor";
import { createSession } from "../session/actions";
import { Sidebar, searchID } from "../sidebar/Sidebar";
import { useConnection } from "../state/connection";
import { report } from "../state/notices";
import { usePanel } from "../surface";
import { DialogHost } from "../ui/Dialog";
import { Chat } from "./Chat";
import { Header } from "./Header";
import { Locked } from "./Locked";
import { Notices } from "./Notices";
import { PanelColumn } from "./PanelColumn";
import { useShortcuts } from "./useShortcuts";
import { useSidebar } from "./useSidebar";
import "./app.css";

export function App() {
  const locked = useConnection((connection) => connection === "unauthorized");
  const panel = usePanel();
  const sidebar = useSidebar(panel.open);
  const toggleSidebar = () => sidebar.setOpen(!sidebar.open);

  useShortcuts({
    K() {
      flushSync(() => sidebar.setOpen(true));
      document.getElementById(searchID)?.focus();
    },
    B: toggleSidebar,
    I: () => document.getElementById(editorID)?.focus(),
    ".": () => panel.setOpen(!panel.open),
    "Shift+O": () => createSession().catch(report),
  });

  // The app stays mounted while locked, so that unsaved documents outlast a change of secret.
  return (
    <>
      {locked && <Locked />}
      <div className="app" hidden={locked} data-drawer={sidebar.drawer || undefined}>
        <Sidebar hidden={!sidebar.open} onDone={() => sidebar.drawer && sidebar.setOpen(false)} />
        {sidebar.drawer && sidebar.open && <div className="scrim" aria-hidden onClick={toggleSidebar} />}
        <main>
          <Header sidebarOpen={sidebar.open} toggleSidebar={toggleSidebar} />
          <Chat />
        </main>
        <PanelColumn />
        <Notices />
        <DialogHost />
      </div>
    </>
  );
}
