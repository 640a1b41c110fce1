import { ArrowUpDown, Rows2, TriangleAlert, X } from "lucide-react";
import { type KeyboardEvent, type ReactNode, useEffect, useRef } from "react";
import { useStore } from "zustand";
import { IconButton } from "../../ui/IconButton";
import { t } from "../../ui/i18n";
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

  useEffect(() => {
    const tab = list.current?.querySelector<HTMLElement>("[aria-selected=true]");
    if (!list.current || !tab) return;
    if (list.current.contains(document.activeElement)) tab.focus();
    // The buttons beside the tabs come once the document has loaded, and take some of their room.
    const observer = new ResizeObserver(() => tab.scrollIntoView({ block: "nearest", inline: "nearest" }));
    observer.observe(list.current);
    return () => observer.disconnect();
  }, [front]);

  function onKeyDown({ key }: KeyboardEvent) {
    const at = tabs.indexOf(front);
    const next = { ArrowLeft: tabs.at(at - 1), ArrowRight: tabs[at + 1] ?? tabs[0], Home: tabs[0], End: tabs.at(-1) }[
      key
    ];
    if (next) showDocument(next);
    if (key === "Delete") void closeOnceSaved(front);
  }

  return (
    <div className="surface-bar" data-pane={index} data-active={index === layout.active}>
      <div ref={list} role="tablist" aria-label={t.panel.documents} onKeyDown={onKeyDown}>
        {tabs.map((path) => (
          <Tab key={path} path={path} folder={folders.get(path)} selected={path === front} />
        ))}
      </div>
      {shown && <ReloadButtons document={shown} />}
      {shown && <SourceSwitch document={shown} />}
      {(split || tabs.length > 1) && (
        <IconButton
          icon={split ? ArrowUpDown : Rows2}
          label={split ? t.panel.move : t.panel.split}
          onClick={() => arrange((now) => moveTab(now, front))}
        />
      )}
      {children}
    </div>
  );
}

function Tab({ path, folder, selected }: { path: string; folder?: string; selected: boolean }) {
  const open = documentAt(path);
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
      <SourceIcon source={sourceFor(path)} />
      <span className="name">{documentName(path)}</span>
      {folder && <span className="folder">{folder}</span>}
      {open && <SaveMark document={open} />}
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
