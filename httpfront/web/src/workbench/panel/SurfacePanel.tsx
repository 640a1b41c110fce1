import { type ReactNode, useEffect, useState } from "react";
import { useStore } from "zustand";
import { t } from "../../ui/i18n";
import { usePalette } from "../../ui/palette";
import { surfacesLoaded } from "../documents/modules";
import { maximized, panel, setOpen, toggleMaximized } from "./store";

/** Whether the panel is open. It also opens when the agent or a chip opens a file. */
export function usePanel() {
  return { open: useStore(panel).open, setOpen, maximized: useStore(maximized), toggleMaximized };
}

/** Fills its parent. Keep it mounted while the panel is closed: it holds the documents' views. */
export function SurfacePanel() {
  const { open } = useStore(panel);
  const choosing = usePalette((request) => request?.scope === "files");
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

  return content;
}
