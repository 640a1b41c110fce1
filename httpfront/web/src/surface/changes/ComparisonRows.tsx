/** The rows of a file that is shown in its own form. */

import { Redo2, Undo2 } from "lucide-react";
import { useEffect } from "react";
import { t } from "../../ui/i18n";
import { Pending } from "../../ui/Pending";
import { singleClick } from "../../ui/single-click";
import type { Section } from "../contract";
import { SectionView } from "../kit/SectionView";
import type { Changes } from "./changes";
import type { FileDiff } from "./file";
import { differenceId } from "./selection";
import { undo } from "./undo";

interface Props {
  changes: Changes;
  file: FileDiff;
}

/** Stands for a comparison until it has loaded, which it does once this comes into view. */
export function Comparing({ changes, file: { info } }: Props) {
  useEffect(() => void changes.comparisons.load(info), [changes, info]);
  return <Pending />;
}

export function SectionRow({ changes, file, section }: Props & { section: Section }) {
  const { differences, notes } = changes.get();
  const { before, after, undone, undoneParts } = file.info;
  const compared = changes.comparisons.of(file.info);
  const selected = differences?.file === file.path ? differences.ids : [];
  const undoneIds = new Set(undoneParts);
  const isUndone = (id: string) => Boolean(undone) || undoneIds.has(id);

  const marksOf = (id: string) => ({
    selected: selected.includes(id),
    undone: isUndone(id),
    notes: notes
      .flatMap(({ number, elementIds }) => (elementIds.includes(differenceId(file.path, id)) ? number : []))
      .join(),
  });
  function select(id: string, adds: boolean) {
    const others = selected.filter((other) => other !== id);
    const ids = !adds ? [id] : others.length < selected.length ? others : [...others, id];
    changes.selectDifferences(ids.length > 0 ? { file: file.path, ids } : undefined);
  }

  // Of several differences, the buttons are for those that are selected.
  const own = section.differences;
  const ids = own.length === 1 ? own : selected.filter((id) => own.includes(id));
  const canRestore = changes.canUndo && before && after && compared?.comparison?.restore && ids.length > 0;
  const isRedo = ids.every(isUndone);
  async function restore() {
    if (!compared?.comparison) return;
    const parts = await compared.file.restoring(compared.comparison, ids, isRedo ? "after" : "before");
    await (isRedo ? changes.redo({ parts }) : undo(changes, { parts }));
  }

  return (
    <SectionView section={section} marksOf={marksOf} onSelect={select}>
      {canRestore && isRedo && <span>{t.changes.undone}</span>}
      {canRestore && (
        <button type="button" className="plain" onClick={singleClick(restore)}>
          {isRedo ? <Redo2 size={13} /> : <Undo2 size={13} />} {isRedo ? t.compare.redo : t.compare.undo}
        </button>
      )}
    </SectionView>
  );
}
