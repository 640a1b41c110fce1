import { lazy, Suspense, useState } from "react";
import { createPortal } from "react-dom";
import { QuickOpen } from "../files/QuickOpen";
import { documents } from "./documents";
import { surfacesLoaded } from "./modules";
import { notice } from "./notice";
import { canCreate, createFile, openFile } from "./opening";
import { panel, quickOpen, setOpen } from "./panel";
import { shownProject } from "./project";
import { useStore } from "./store";
import { text } from "./words";
import "./notice.css";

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
      {createPortal(<Overlays />, document.body)}
    </>
  );
}

/** What must show even while the panel's column is hidden. */
function Overlays() {
  const project = useStore(shownProject);
  const asked = useStore(quickOpen);
  const message = useStore(notice);
  return (
    <>
      {project && asked && (
        <QuickOpen
          project={project}
          newName={asked.newName}
          canCreate={canCreate}
          onChoose={({ path, create }) => (create ? createFile(path) : openFile(path))}
          onClose={() => quickOpen.set(null)}
        />
      )}
      <div className="surface-notice" aria-live="polite">
        {message && <p>{message}</p>}
      </div>
    </>
  );
}
