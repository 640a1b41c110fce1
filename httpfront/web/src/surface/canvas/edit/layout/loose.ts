import { ends, extentOf, isSolid, pathOf, type SceneElement } from "../../scene/element";
import { isFreeText } from "../../scene/free-texts";
import { areaOf, boxAround, covers, crosses, grow, type Point } from "../../scene/geometry";
import { bind } from "../arrows";
import { fitLabel } from "../labels";
import { isConnector } from "../nesting";
import type { Transaction } from "../transaction";

/** An arrow's end, a text or a stroke that is this near a box or an arrow belongs to it. */
export const reach = 24;

/** Binds what only looks bound, and would be left behind: arrows that end at a box, and texts that stand on an arrow. */
export function bindLooseParts(transaction: Transaction, elements: readonly SceneElement[]): void {
  const loose = elements.filter(({ locked, groupIds }) => !locked && groupIds.length === 0);
  for (const arrow of loose.filter(({ type }) => type === "arrow")) bindEnds(transaction, arrow);
  for (const text of loose.filter(isFreeText)) bindToArrow(transaction, text);
}

function bindEnds(transaction: Transaction, arrow: SceneElement): void {
  const path = pathOf(arrow);
  const [from, to] = ends.map(
    (end) =>
      transaction.find(arrow[end]?.elementId) ?? boxAt(transaction, path.at(end === "startBinding" ? 0 : -1) ?? [0, 0]),
  );
  if (!from || !to || from === to || isConnector(arrow)) return;
  bind(transaction, arrow.id, "startBinding", from);
  bind(transaction, arrow.id, "endBinding", to);
}

/** The smallest box whose edge is near the point. */
function boxAt(transaction: Transaction, point: Point): SceneElement | undefined {
  return transaction
    .near(grow(boxAround([point]), reach))
    .filter(
      (box) =>
        isSolid(box) && !transaction.shapeUnder(box.id) && covers(box, point, reach) && !covers(box, point, -reach),
    )
    .sort((a, b) => areaOf(a) - areaOf(b))[0];
}

function bindToArrow(transaction: Transaction, text: SceneElement): void {
  const shape = transaction.shapeUnder(text.id);
  if (transaction.arrowsAt(text.id).length > 0 || (shape && transaction.titleOf(shape.id)?.id === text.id)) return;
  const area = grow(extentOf(text), reach);
  const isInOwnBox = (arrow: SceneElement) => ends.some((end) => arrow[end]?.elementId === shape?.id);
  const arrow = transaction
    .near(area)
    .find((other) => isConnector(other) && !other.locked && !isInOwnBox(other) && crosses(pathOf(other), area));
  if (!arrow || transaction.labelOf(arrow.id)) return;
  transaction.patch(text.id, { containerId: arrow.id, textAlign: "center", verticalAlign: "middle" });
  fitLabel(transaction, arrow.id);
}
