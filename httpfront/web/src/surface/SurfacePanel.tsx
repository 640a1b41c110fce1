import { type ReactNode, useEffect, useState } from "react";
import { createPortal } from "react-dom";
import { useStore } from "zustand";
import { QuickOpen } from "../files/QuickOpen";
import { surfacesLoaded } from "./modules";
import { canCreate, createFile, openFile } from "./opening";
import { panel, quickOpen, setOpen } from "./panel";
import { shownProject } from "./project";
import { text } from "./words";

/** It opens itself when the agent or a chip opens a file. */
export function usePanel(): { open: boolean; setOpen(open: boolean): void } {
  return { open: useStore(panel).open, setOpen };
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
    Promise.all([import("./panel/Panel"), surfacesLoaded()]).then(
      ([{ Panel }]) => setContent(<Panel />),
      () => setContent(<p role="alert">{text.panelFailed}</p>),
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
  if (!asked) return null;
  const dialog = (
    <QuickOpen
      project={project}
      newName={asked.newName}
      canCreate={canCreate}
      onChoose={({ path, create }) => (create ? createFile(path) : openFile(path))}
      onClose={() => quickOpen.setState(null)}
    />
  );
  // The panel's column may be hidden.
  return createPortal(dialog, document.body);
}
