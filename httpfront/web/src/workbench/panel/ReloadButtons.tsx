import { History, Redo2 } from "lucide-react";
import { useStore } from "zustand";
import { report } from "../../state/notices";
import { IconButton } from "../../ui/IconButton";
import { t } from "../../ui/i18n";
import type { OpenDocument } from "../documents/document";
import type { Direction } from "../documents/reloads";

/** Undoes and redoes reloads from disk. It sits in the tab bar, because a banner would move the view under the pointer. */
export function ReloadButtons({ document }: { document: OpenDocument }) {
  const { undo, redo } = useStore(document.sync.reloads.state);
  const step = (direction: Direction) => () => document.stepReload(direction).catch(report);
  if (undo.length + redo.length === 0) return null;
  // Both stay in place, so that a second click never lands on the other one.
  return (
    <>
      <IconButton icon={History} label={t.panel.undoReload} disabled={undo.length === 0} onClick={step("undo")} />
      <IconButton icon={Redo2} label={t.panel.redoReload} disabled={redo.length === 0} onClick={step("redo")} />
    </>
  );
}
