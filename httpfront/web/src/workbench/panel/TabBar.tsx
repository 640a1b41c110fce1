import { ArrowUpDown, ChevronDown, Rows2, TriangleAlert, X } from "lucide-react";
import { type KeyboardEvent, type ReactNode, type RefObject, useLayoutEffect, useRef, useState } from "react";
import { flushSync } from "react-dom";
import { useStore } from "zustand";
import { shallow } from "zustand/shallow";
import { IconButton } from "../../ui/IconButton";
import { t } from "../../ui/i18n";
import { Menu, MenuItem } from "../../ui/Menu";
import { readBackup } from "../documents/backup";
import type { OpenDocument } from "../documents/document";
import { closeDocument, documentAt } from "../documents/documents";
import { documentName, sourceFor } from "../documents/sources";
import { distinguishingFolders, isAddress } from "../files/paths";
import { type Layout, moveTab, type Pane } from "./layout";
import { ReloadButtons } from "./ReloadButtons";
import { SourceIcon } from "./SourceIcon";
import { SourceSwitch } from "./SourceSwitch";
import { arrange, showDocument } from "./store";
import { byLastUse, overflowing } from "./tab-overflow";
import "./tabs.css";

interface Props {
  layout: Layout;
  pane: Pane;
  index: number;
  children: ReactNode;
}

export function TabBar({ layout, pane, index, children }: Props) {
  const list = useRef<HTMLDivElement>(null);
  const { tabs, front } = pane;
  const split = layout.panes.length === 2;
  const folders = distinguishingFolders(layout.panes.flatMap((each) => each.tabs).filter((path) => !isAddress(path)));
  const shown = documentAt(front);

  const [room, width] = useWidth();
  const [earlier, setEarlier] = useState<string[]>([]);
  const lastUsed = byLastUse(earlier, tabs, front);
  if (!shallow(lastUsed, earlier)) setEarlier(lastUsed);
  const inMenu = overflowing(lastUsed, width);

  async function onKeyDown({ key }: KeyboardEvent) {
    const at = tabs.indexOf(front);
    const next = { ArrowLeft: tabs.at(at - 1), ArrowRight: tabs[at + 1] ?? tabs[0], Home: tabs[0], End: tabs.at(-1) }[
      key
    ];
    if (next) flushSync(() => showDocument(next));
    if (key === "Delete") await closeOnceSaved(front);
    if (next || key === "Delete") list.current?.querySelector<HTMLElement>("[aria-selected=true]")?.focus();
  }

  return (
    <div className="surface-bar" data-pane={index} data-active={index === layout.active}>
      <div ref={room} className="tabs">
        <div ref={list} role="tablist" aria-label={t.panel.documents} onKeyDown={onKeyDown}>
          {tabs
            .filter((path) => !inMenu.includes(path))
            .map((path) => (
              <Tab key={path} path={path} folder={folders.get(path)} selected={path === front} />
            ))}
        </div>
        {inMenu.length > 0 && <TabMenu paths={inMenu} folders={folders} />}
      </div>
      {shown && <ReloadButtons document={shown} />}
      {shown && <SourceSwitch document={shown} />}
      {(split || tabs.length > 1) && (
        <IconButton
          className={split ? undefined : "split-panel"}
          icon={split ? ArrowUpDown : Rows2}
          label={split ? t.panel.move : t.panel.split}
          onClick={() => arrange((now) => moveTab(now, front))}
        />
      )}
      {children}
    </div>
  );
}

function useWidth(): [RefObject<HTMLDivElement | null>, number] {
  const element = useRef<HTMLDivElement>(null);
  const [width, setWidth] = useState(Number.POSITIVE_INFINITY);
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([entry]) => entry && setWidth(entry.contentRect.width));
    if (element.current) observer.observe(element.current);
    return () => observer.disconnect();
  }, []);
  return [element, width];
}

/** The tabs for which the bar has no room. */
function TabMenu({ paths, folders }: { paths: string[]; folders: Map<string, string> }) {
  const label = t.panel.moreTabs(paths.length);
  const button = (
    <button type="button" className="plain setting" title={label} aria-label={label}>
      {paths.length} <ChevronDown size={14} />
    </button>
  );
  return (
    <Menu button={button}>
      {paths.map((path) => (
        <MenuItem key={path} onSelect={() => showDocument(path)}>
          <TabLabel path={path} folder={folders.get(path)} />
        </MenuItem>
      ))}
    </Menu>
  );
}

function TabLabel({ path, folder }: { path: string; folder?: string }) {
  const open = documentAt(path);
  return (
    <span className="tab-label">
      <SourceIcon source={sourceFor(path)} />
      <span className="name">{documentName(path)}</span>
      {folder && <span className="folder">{folder}</span>}
      {open && <SaveMark document={open} />}
    </span>
  );
}

function Tab({ path, folder, selected }: { path: string; folder?: string; selected: boolean }) {
  return (
    <button
      type="button"
      role="tab"
      title={isAddress(path) ? undefined : path}
      aria-selected={selected}
      aria-keyshortcuts="Delete"
      tabIndex={selected ? 0 : -1}
      onClick={({ target }) => ((target as Element).closest(".close") ? closeOnceSaved(path) : showDocument(path))}
      onAuxClick={({ button }) => button === 1 && closeOnceSaved(path)}
    >
      <TabLabel path={path} folder={folder} />
      <span className="close" title={t.panel.closeTab(documentName(path))} aria-hidden>
        <X size={14} />
      </span>
    </button>
  );
}

function SaveMark({ document }: { document: OpenDocument }) {
  const { unsaved: edited, problem } = useStore(document.state);
  const unsaved = useStore(document.sync.edit.state) || edited;
  if (problem) return <TriangleAlert className="problem" size={14} />;
  return (
    <span className="unsaved" data-unsaved={unsaved} title={unsaved ? t.common.notSavedYet : undefined} aria-hidden />
  );
}

async function closeOnceSaved(path: string): Promise<void> {
  const open = documentAt(path);
  // What an earlier page could not save is shown before it can be discarded.
  if (!open && readBackup(path)) return showDocument(path);
  open?.sync.edit.commit();
  if (open?.state.getState().unsaved) await open.flush();
  if (!open?.state.getState().unsaved || confirm(t.panel.discard(open.name))) closeDocument(path);
}
