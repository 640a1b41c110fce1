import { ends, extentOf, isSolid, pathOf, type SceneElement } from "../../scene/element";
import { isFreeText } from "../../scene/free-texts";
import { areaOf, boxAround, covers, crosses, grow, type Point } from "../../scene/geometry";
import { bind } from "../arrows";
import type { Draft } from "../draft";
import { fitLabel } from "../labels";
import { isConnector } from "../nesting";

/** An arrow's end, a text or a stroke that is this near a box or an arrow belongs to it. */
export const reach = 24;

/** Binds what only looks bound, and would be left behind: arrows that end at a box, and texts that stand on an arrow. */
export function bindLooseParts(draft: Draft, elements: readonly SceneElement[]): void {
  const loose = elements.filter(({ locked, groupIds }) => !locked && groupIds.length === 0);
  for (const arrow of loose.filter(({ type }) => type === "arrow")) bindEnds(draft, arrow);
  for (const text of loose.filter(isFreeText)) bindToArrow(draft, text);
}

function bindEnds(draft: Draft, arrow: SceneElement): void {
  const path = pathOf(arrow);
  const [from, to] = ends.map(
    (end) => draft.find(arrow[end]?.elementId) ?? boxAt(draft, path.at(end === "startBinding" ? 0 : -1) ?? [0, 0]),
  );
  if (!from || !to || from === to || isConnector(arrow)) return;
  bind(draft, arrow.id, "startBinding", from);
  bind(draft, arrow.id, "endBinding", to);
}

/** The smallest box whose edge is near the point. */
function boxAt(draft: Draft, point: Point): SceneElement | undefined {
  return draft
    .near(grow(boxAround([point]), reach))
    .filter(
      (box) => isSolid(box) && !draft.shapeUnder(box.id) && covers(box, point, reach) && !covers(box, point, -reach),
    )
    .sort((a, b) => areaOf(a) - areaOf(b))[0];
}

function bindToArrow(draft: Draft, text: SceneElement): void {
  const shape = draft.shapeUnder(text.id);
  if (draft.arrowsAt(text.id).length > 0 || (shape && draft.titleOf(shape.id)?.id === text.id)) return;
  const area = grow(extentOf(text), reach);
  const isInOwnBox = (arrow: SceneElement) => ends.some((end) => arrow[end]?.elementId === shape?.id);
  const arrow = draft
    .near(area)
    .find((other) => isConnector(other) && !other.locked && !isInOwnBox(other) && crosses(pathOf(other), area));
  if (!arrow || draft.labelOf(arrow.id)) return;
  draft.patch(text.id, { containerId: arrow.id, textAlign: "center", verticalAlign: "middle" });
  fitLabel(draft, arrow.id);
}
