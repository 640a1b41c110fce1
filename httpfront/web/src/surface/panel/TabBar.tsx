import { ArrowUpDown, Rows2, TriangleAlert, X } from "lucide-react";
import { type KeyboardEvent, type ReactNode, useEffect, useRef } from "react";
import { useStore } from "zustand";
import { fileName } from "../../files/paths";
import { IconButton } from "../../ui/IconButton";
import type { OpenDocument } from "../document";
import { closeDocument, documentAt } from "../documents";
import { type Layout, moveTab, type Pane } from "../layout";
import { arrange, showDocument } from "../panel";
import { SourceIcon } from "../SourceIcon";
import { sourceFor } from "../sources";
import { text } from "./words";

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

  useEffect(() => {
    const tab = list.current?.querySelector<HTMLElement>("[aria-selected=true]");
    tab?.scrollIntoView({ block: "nearest", inline: "nearest" });
    if (list.current?.contains(document.activeElement)) tab?.focus();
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
      <div ref={list} role="tablist" aria-label={text.documents} onKeyDown={onKeyDown}>
        {tabs.map((path) => (
          <Tab key={path} path={path} selected={path === front} />
        ))}
      </div>
      {(split || tabs.length > 1) && (
        <IconButton
          icon={split ? ArrowUpDown : Rows2}
          label={split ? text.move : text.split}
          onClick={() => arrange((now) => moveTab(now, front))}
        />
      )}
      {children}
    </div>
  );
}

function Tab({ path, selected }: { path: string; selected: boolean }) {
  const open = documentAt(path);
  return (
    <button
      type="button"
      role="tab"
      title={path}
      aria-selected={selected}
      aria-keyshortcuts="Delete"
      tabIndex={selected ? 0 : -1}
      onClick={({ target }) => ((target as Element).closest(".close") ? closeOnceSaved(path) : showDocument(path))}
      onAuxClick={({ button }) => button === 1 && closeOnceSaved(path)}
    >
      <SourceIcon source={sourceFor(path)} />
      <span className="name">{fileName(path)}</span>
      {open && <SaveMark document={open} />}
      <span className="close" title={text.closeTab(fileName(path))} aria-hidden>
        <X size={14} />
      </span>
    </button>
  );
}

function SaveMark({ document }: { document: OpenDocument }) {
  const { unsaved, problem } = useStore(document.state);
  if (problem) return <TriangleAlert className="problem" size={14} />;
  return <span className="unsaved" data-unsaved={unsaved} title={unsaved ? text.unsaved : undefined} aria-hidden />;
}

async function closeOnceSaved(path: string): Promise<void> {
  const open = documentAt(path);
  if (open?.state.getState().unsaved) await open.flush();
  if (!open?.state.getState().unsaved || confirm(text.discard(open.name))) closeDocument(path);
}
