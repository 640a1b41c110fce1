import { type ReactNode, useEffect, useState } from "react";
import { createPortal } from "react-dom";
import { useStore } from "zustand";
import { useBackCloses } from "../../state/back";
import { usePhone } from "../../ui/device";
import { t } from "../../ui/i18n";
import { surfacesLoaded } from "../documents/modules";
import { canCreate, createFile } from "../files/opening";
import { shownProject } from "../files/project";
import { QuickOpen } from "../files/QuickOpen";
import { openFileAt } from "../selection/focus";
import { maximized, panel, quickOpen, setOpen, toggleMaximized, visibleDocuments } from "./store";

/** Whether the panel is open. It also opens when the agent or a chip opens a file. */
export function usePanel() {
  return { open: useStore(panel).open, setOpen, maximized: useStore(maximized), toggleMaximized };
}

/** Fills its parent. Keep it mounted while the panel is closed: it holds the documents' views. */
export function SurfacePanel() {
  const { open } = useStore(panel);
  const choosing = useStore(quickOpen) !== null;
  const wanted = open || choosing;
  const [content, setContent] = useState<ReactNode>();

  // React.lazy would hold the first document back for 300 ms, to keep a fallback from flickering.
  useEffect(() => {
    if (!wanted) return;
    Promise.all([import("./Panel"), surfacesLoaded()]).then(
      ([{ Panel }]) => setContent(<Panel />),
      () => setContent(<p role="alert">{t.panel.failed}</p>),
    );
  }, [wanted]);

  return (
    <>
      {content}
      <QuickOpenOnRequest />
    </>
  );
}

function QuickOpenOnRequest() {
  const project = useStore(shownProject);
  const asked = useStore(quickOpen);
  useBackCloses(usePhone() && asked !== null, () => quickOpen.setState(null));
  if (!asked) return null;
  const dialog = (
    <QuickOpen
      project={project}
      newName={asked.newName}
      current={visibleDocuments()[0]}
      canCreate={canCreate}
      onChoose={({ path, line, create }) => (create ? createFile(path) : openFileAt(path, line))}
      onClose={() => quickOpen.setState(null)}
    />
  );
  // The panel's column may be hidden.
  return createPortal(dialog, document.body);
}
