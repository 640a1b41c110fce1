import { t } from "../../../ui/i18n";
import { revert } from "../edit/revert";
import type { ElementEdit, Typesetter } from "../edit/transaction";
import type { SceneElement } from "../scene/element";
import { Scene } from "../scene/scene";
import { compareScenes, type ShapeDifference, wordsOf } from "./differences";

/** The elements with some differences as one side has them. Arrows and labels follow, and later edits stay. */
export function restoreShapes(
  differences: ShapeDifference[],
  scenes: Record<"before" | "after", Scene>,
  side: "before" | "after",
  current: readonly SceneElement[],
  typeset: Typesetter,
): SceneElement[] {
  const otherSide = side === "before" ? "after" : "before";
  const [target, other, now] = [scenes[side], scenes[otherSide], new Scene(current)];
  const [fromTarget, fromOther] = [compareScenes(target, now).successors, compareScenes(other, now).successors];
  const idNow = (id: string | null | undefined) => (id ? (fromTarget.get(id)?.id ?? id) : id);
  const edits: ElementEdit[] = [];
  const elements = [...current];

  /** Makes `present` look like `wanted`, as far as it still looks like `was`. Each may be missing. */
  function restore(wanted?: SceneElement, was?: SceneElement, present?: SceneElement): void {
    if (!wanted) {
      if (present) edits.push({ before: undefined, after: present });
      return;
    }
    const ids = { id: present?.id ?? wanted.id, containerId: idNow(wanted.containerId) };
    const bindings = (["startBinding", "endBinding"] as const).flatMap((end) =>
      wanted[end] ? [[end, { ...wanted[end], elementId: idNow(wanted[end].elementId) }]] : [],
    );
    const before = { ...wanted, ...Object.fromEntries(bindings), ...ids, seed: (present ?? wanted).seed };
    if (present) {
      if (was) edits.push({ before, after: { ...was, ...ids, seed: present.seed } });
      return;
    }
    // It returns above the nearest element that it was above.
    const stack = target.all();
    const below = stack.slice(0, stack.indexOf(wanted)).map(({ id }) => idNow(id));
    const removed = { ...before, isDeleted: true };
    const old = elements.findIndex(({ id }) => id === removed.id);
    if (old >= 0 && !elements[old]?.isDeleted) throw new Error(t.undo.reasons.changed);
    if (old >= 0) elements.splice(old, 1);
    elements.splice(elements.findLastIndex(({ id }) => below.includes(id)) + 1, 0, removed);
    edits.push({ before, after: removed });
  }

  for (const difference of differences) {
    const [wanted, was] = [difference[side], difference[otherSide]];
    const present = (was && fromOther.get(was.id)) ?? (wanted && fromTarget.get(wanted.id));
    const knownWords = [wanted && wordsOf(target, wanted), was && wordsOf(other, was)];
    const losesWords = present && (!wanted || difference.kinds.includes("reworded"));
    if (losesWords ? !knownWords.includes(wordsOf(now, present)) : !present && wanted && was)
      throw new Error(t.undo.reasons.changed);
    restore(wanted, was, present);
    restore(target.labelOf(wanted?.id ?? ""), other.labelOf(was?.id ?? ""), now.labelOf(present?.id ?? ""));
  }
  return revert(elements, edits, typeset);
}
