import { FolderTree, Maximize2, Minimize2, PanelRightClose, Search } from "lucide-react";
import { type CSSProperties, useEffect, useState } from "react";
import { useStore } from "zustand";
import { IconButton } from "../../ui/IconButton";
import { t } from "../../ui/i18n";
import { openPalette } from "../../ui/palette";
import { documents } from "../documents/documents";
import { shownProject } from "../files/project";
import { Divider } from "./Divider";
import { DocumentPane } from "./DocumentPane";
import { Explorer } from "./Explorer";
import { paneOf } from "./layout";
import { maximized, panel, setOpen, toggleMaximized, visibleDocuments } from "./store";
import { TabBar } from "./TabBar";
import "./panel.css";

/**
 * Every loaded document is a child of one grid and is only placed by its pane, because moving a view to another
 * parent would remount it.
 */
export function Panel() {
  const project = useStore(shownProject);
  const state = useStore(panel);
  const loaded = useStore(documents);
  const isMaximized = useStore(maximized);
  const { layout } = state;
  const onScreen = visibleDocuments(state);
  const [exploring, setExploring] = useState(false);
  const [share, setShare] = useState(0.5);
  const empty = layout.panes.length === 0;

  // A view that moved without changing size has to measure its position again.
  useEffect(() => void dispatchEvent(new Event("resize")), [state, exploring]);

  // The file list closes whenever a file is opened, from the list or from elsewhere.
  useEffect(() => setExploring(false), [onScreen[0]]);

  const tools = (
    <>
      {!empty && (
        <IconButton
          icon={FolderTree}
          label={t.panel.files}
          aria-pressed={exploring}
          onClick={() => setExploring(!exploring)}
        />
      )}
      {project && <IconButton icon={Search} label={t.panel.quickOpen} onClick={() => openPalette("files")} />}
      <IconButton
        className="maximize"
        icon={isMaximized ? Minimize2 : Maximize2}
        label={t.panel.maximize}
        aria-pressed={isMaximized}
        onClick={toggleMaximized}
      />
      <IconButton
        className="close-panel"
        icon={PanelRightClose}
        label={t.panel.closePanel}
        onClick={() => setOpen(false)}
      />
    </>
  );
  return (
    <div
      className="surface-panel"
      onPointerDownCapture={({ target }) => (target as Element).closest(".surface-document") && setExploring(false)}
      data-split={layout.panes.length === 2}
      style={{ "--first": `${share}fr`, "--second": `${1 - share}fr` } as CSSProperties}
    >
      {empty && (
        <div className="surface-bar">
          <h2>{t.panel.files}</h2>
          {tools}
        </div>
      )}
      {layout.panes.map((pane, index) => (
        <TabBar key={index} layout={layout} pane={pane} index={index}>
          {index === 0 && tools}
        </TabBar>
      ))}
      {state.open && (empty || exploring) && (
        <Explorer project={project} current={onScreen} floating={!empty} onClose={() => setExploring(false)} />
      )}
      {layout.panes.length === 2 && <Divider share={share} onResize={setShare} />}
      {loaded.map((open) => (
        <DocumentPane
          key={open.key}
          document={open}
          pane={Math.max(paneOf(layout, open.path), 0)}
          shown={onScreen.includes(open.path)}
        />
      ))}
    </div>
  );
}
