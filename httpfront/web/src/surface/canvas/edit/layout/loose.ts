import { ends, extentOf, isSolid, pathOf, type SceneElement, tipsOf } from "../../scene/element";
import { isFreeText, isWords } from "../../scene/free-texts";
import { areaOf, boxAround, covers, crosses, encloses, grow, midpoint, type Point } from "../../scene/geometry";
import { bind } from "../arrows";
import { fitLabel } from "../labels";
import { contains, isConnector } from "../nesting";
import type { Transaction } from "../transaction";

/** An arrow's end, a text or a stroke that is this near a box or an arrow belongs to it. */
export const reach = 24;

/** How far a heading may stand from the boxes under it. */
export const headingReach = 64;

const isBindable = ({ locked, groupIds }: SceneElement) => !locked && groupIds.length === 0;

/** Binds the arrows that only look bound, since they end at two boxes. */
export function bindLooseArrows(transaction: Transaction, elements: readonly SceneElement[]): void {
  for (const arrow of elements.filter((each) => each.type === "arrow" && isBindable(each)))
    bindEnds(transaction, arrow);
}

/** Turns the texts that stand on an arrow into its label, so that a new route does not leave them behind. */
export function bindLooseLabels(transaction: Transaction, elements: readonly SceneElement[]): void {
  for (const text of elements.filter((each) => isFreeText(each) && isBindable(each))) {
    const arrow = arrowUnder(transaction, text);
    if (!arrow || transaction.labelOf(arrow.id)) continue;
    transaction.patch(text.id, { containerId: arrow.id, textAlign: "center", verticalAlign: "middle" });
    fitLabel(transaction, arrow.id);
  }
}

function bindEnds(transaction: Transaction, arrow: SceneElement): void {
  const [start, end] = tipsOf(arrow);
  const from = transaction.find(arrow.startBinding?.elementId) ?? boxAt(transaction, start);
  const to = transaction.find(arrow.endBinding?.elementId) ?? boxAt(transaction, end);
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

/** The arrow that a free text describes. One that stands close to a box is its heading, unless it is at the arrow's middle. */
export function arrowUnder(transaction: Transaction, text: SceneElement): SceneElement | undefined {
  const shape = transaction.shapeUnder(text.id);
  const isTitle = shape && transaction.titleOf(shape.id)?.id === text.id;
  if (isTitle || transaction.arrowsAt(text.id).length > 0) return undefined;
  const extent = extentOf(text);
  const area = grow(extent, reach);
  const isAtBox = transaction
    .solidsNear(grow(extent, headingReach))
    .some((box) => !isWords(box) && !contains(box, text));
  return transaction.near(area).find((arrow) => {
    if (!isConnector(arrow) || arrow.locked || ends.some((end) => arrow[end]?.elementId === shape?.id)) return false;
    const path = pathOf(arrow);
    return isAtBox ? encloses(area, boxAround([midpoint(path)])) : crosses(path, area);
  });
}
