import { ends, extentOf, isFrame, isSolid, lineOf, type SceneElement } from "../scene/element";
import { crosses, encloses, grow, overlap } from "../scene/geometry";
import { obstructs } from "./arrows";
import type { Call } from "./call";

const maxRemarks = 20;

/** What the model would notice if it could see the result: overlaps among `moved` and the rest, and loose arrows. */
export function review(call: Call, moved: readonly SceneElement[]): string[] {
  const remarks = new Set<string>();
  for (const remark of flaws(call, moved)) {
    if (remarks.size === maxRemarks) return [...remarks, "There are more; surface_read with a picture shows them."];
    remarks.add(remark);
  }
  return [...remarks];
}

function* flaws(call: Call, moved: readonly SceneElement[]): Generator<string> {
  for (const { before, after } of call.edits()) {
    const lost = ends.flatMap((end) => before?.[end]?.elementId ?? []).filter((id) => call.wasDeleted(id));
    if (!after.isDeleted && lost.length > 0 && ends.some((end) => !after[end])) {
      yield `Arrow ${after.id} is loose, since ${lost.join(" and ")} is gone: delete it, or update its from and to.`;
    }
  }
  for (const element of moved) {
    if (hidesItsArrow(call, element))
      yield `Arrow ${element.containerId} is too short for its label; leave a wider gap.`;
    for (const other of call.near(extentOf(element))) {
      const [a, b] = element.id < other.id ? [element, other] : [other, element];
      const flaw =
        a.id !== b.id && !belongTogether(call, a, b) && (describeOverlap(call, a, b) ?? describeOverlap(call, b, a));
      if (flaw) yield flaw;
    }
  }
}

const isArrowLabel = (call: Call, element: SceneElement) => call.find(element.containerId)?.type === "arrow";

function hidesItsArrow(call: Call, label: SceneElement): boolean {
  const arrow = call.find(label.containerId);
  return arrow?.type === "arrow" && !call.laidOut.has(arrow.id) && encloses(grow(label, 16), extentOf(arrow));
}

function belongTogether(call: Call, a: SceneElement, b: SceneElement): boolean {
  const [first, second] = [a, b].map(({ id }) => call.laidOut.get(id));
  return (first !== undefined && first === second) || a.groupIds.some((id) => b.groupIds.includes(id));
}

function describeOverlap(call: Call, a: SceneElement, b: SceneElement): string | undefined {
  if (isArrowLabel(call, a) && isArrowLabel(call, b) && overlap(a, b)) {
    return `Overlap: the labels of arrows ${a.containerId} and ${b.containerId}.`;
  }
  if (!isSolid(b)) return undefined;
  // Touching is not overlapping.
  const body = grow(extentOf(b), -1);
  if (isSolid(a)) {
    return overlap(extentOf(a), body) && !holds(call, a, b) && !holds(call, b, a)
      ? `Overlap: ${a.id} and ${b.id}.`
      : undefined;
  }
  if (a.type === "arrow" && !isFrame(b)) {
    const isHit = crosses(lineOf(a), body) && obstructs(call, a, b);
    return isHit ? `Overlap: arrow ${a.id} crosses ${b.id}.` : undefined;
  }
  if (isArrowLabel(call, a) && overlap(a, body) && !isFrame(b) && !encloses(body, a)) {
    return `Overlap: the label of arrow ${a.containerId} covers part of ${b.id}; leave a wider gap.`;
  }
  return undefined;
}

/** Whether `inner` stands inside `outer` as in a container, clear of its label. */
function holds(call: Call, outer: SceneElement, inner: SceneElement): boolean {
  const label = call.labelOf(outer.id);
  const extent = extentOf(inner);
  const room = grow(extentOf(outer), isFrame(outer) ? 0 : -1);
  return outer.type !== "text" && encloses(room, extent) && !(label && overlap(label, extent));
}
