import { lazy, Suspense, useState } from "react";
import { createPortal } from "react-dom";
import { useStore } from "zustand";
import { QuickOpen } from "../files/QuickOpen";
import { documents } from "./documents";
import { surfacesLoaded } from "./modules";
import { canCreate, createFile, openFile } from "./opening";
import { panel, quickOpen, setOpen } from "./panel";
import { shownProject } from "./project";
import { text } from "./words";

const Panel = lazy(() =>
  Promise.all([import("./panel/Panel"), surfacesLoaded()]).then(
    ([{ Panel }]) => ({ default: Panel }),
    () => ({ default: () => <p role="alert">{text.panelFailed}</p> }),
  ),
);

/** It opens itself when the agent or a chip opens a file. */
export function usePanel(): { open: boolean; setOpen(open: boolean): void } {
  return { open: useStore(panel).open, setOpen };
}

/** Fills its parent. Keep it mounted while the panel is closed: it holds the documents' views. */
export function SurfacePanel() {
  const { open } = useStore(panel);
  const hasDocuments = useStore(documents).length > 0;
  const [wanted, setWanted] = useState(false);
  if (!wanted && (open || hasDocuments)) setWanted(true);
  return (
    <>
      <Suspense>{wanted && <Panel />}</Suspense>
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
