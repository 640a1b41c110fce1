import { useEffect } from "react";
import { shortcutOf } from "./ui/shortcuts";
import "./ui/ui.css";
import { Chat } from "./chat/Chat";
import { focusComposer } from "./chat/composer/focus";
import { Header } from "./chat/Header";
import { Palette } from "./chat/palette/Palette";
import { createSession } from "./chat/session/actions";
import { Sidebar } from "./chat/sidebar/Sidebar";
import { useSidebar } from "./chat/sidebar/useSidebar";
import { Locked } from "./Locked";
import { Notices } from "./Notices";
import { PanelColumn } from "./PanelColumn";
import { showNextNeedingYou } from "./state/attention";
import { useBackCloses } from "./state/back";
import { useConnection } from "./state/connection";
import { report } from "./state/notices";
import { CurrentDialog, closeDialog, openDialog, useHasDialog } from "./ui/Dialog";
import { usePhone } from "./ui/device";
import { openPalette } from "./ui/palette";
import { useShortcuts } from "./ui/useShortcuts";
import { usePanel } from "./workbench";
import "./app.css";

/** A text field takes the character, and a surface may have help of its own. */
function showKeysOnQuestionMark(event: KeyboardEvent): void {
  if (shortcutOf(event) !== "?" || event.defaultPrevented) return;
  if ((event.target as Element).closest("input, textarea, [contenteditable], .surface-document")) return;
  import("./chat/KeysDialog").then(({ KeysDialog }) => openDialog(<KeysDialog />), report);
}

export function App() {
  const locked = useConnection((connection) => connection === "unauthorized");
  const panel = usePanel();
  const sidebar = useSidebar(panel.open, panel.maximized);
  const toggleSidebar = () => sidebar.setOpen(!sidebar.open);
  const isPhone = usePhone();
  const hasDialog = useHasDialog();
  const fillsPage = (isPhone && panel.open) || panel.maximized;
  useBackCloses(isPhone && sidebar.open, () => sidebar.setOpen(false));
  useBackCloses(isPhone && hasDialog, closeDialog);

  useShortcuts({
    "Ctrl+K": () => openPalette("all"),
    "Ctrl+B": toggleSidebar,
    "Ctrl+J": showNextNeedingYou,
    "Ctrl+I": focusComposer,
    "Ctrl+.": () => panel.setOpen(!panel.open),
    "Ctrl+\\": panel.toggleMaximized,
    // A German keyboard has no key for the backslash.
    "Ctrl+Shift+M": panel.toggleMaximized,
    "Ctrl+Shift+O": () => createSession().catch(report),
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
        data-maximized={fillsPage || undefined}
      >
        <Sidebar hidden={!sidebar.open} onDone={() => sidebar.drawer && sidebar.setOpen(false)} />
        {sidebar.drawer && sidebar.open && <div className="scrim" aria-hidden onClick={toggleSidebar} />}
        <main>
          <Header sidebarOpen={sidebar.open} toggleSidebar={toggleSidebar} />
          <Chat />
        </main>
        <PanelColumn />
        <CurrentDialog />
        {!locked && <Palette sidebar={sidebar} />}
      </div>
      {!locked && <Notices />}
    </>
  );
}
