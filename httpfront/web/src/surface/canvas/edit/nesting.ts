import { ends, extentOf, isFrame, isShape, type SceneElement } from "../scene/element";
import { areaOf, grow, shareInside } from "../scene/geometry";
import type { Transaction } from "./transaction";

/** The space between a container and what it holds. */
export const inset = 30;

export const isConnector = (element: SceneElement) => ends.every((end) => element[end]);

/** Whether `inner` stands in `outer`. In a drawing made by hand it may stick out a little. */
export function contains(outer: SceneElement, inner: SceneElement): boolean {
  if (inner.frameId === outer.id) return true;
  const [room, extent] = [extentOf(outer), grow(extentOf(inner), 1)];
  return (isFrame(outer) || isShape(outer)) && areaOf(room) > 1.1 * areaOf(extent) && shareInside(room, extent) > 0.85;
}

/** The frames and shapes that hold all these elements, the innermost first. */
export function containersOf(transaction: Transaction, elements: readonly SceneElement[]): SceneElement[] {
  const [first] = elements;
  return (first ? transaction.near(extentOf(first)) : [])
    .filter((outer) => elements.every((inner) => contains(outer, inner)))
    .sort((a, b) => areaOf(a) - areaOf(b));
}

/** The elements with all that stands in them, but for bound labels and arrows, which follow by themselves. */
export function withContents(transaction: Transaction, elements: readonly SceneElement[]): SceneElement[] {
  const contentsOf = (outer: SceneElement) => [
    ...transaction.textsIn(outer.id),
    ...transaction
      .near(extentOf(outer))
      .filter((inner) => !inner.containerId && !isConnector(inner) && contains(outer, inner)),
  ];
  return [...new Set(elements.flatMap((element) => [element, ...contentsOf(element)]))];
}

/** What moves as one with the element: its outermost container short of `within`, with its group and its contents. */
export function blockOf(
  transaction: Transaction,
  element: SceneElement,
  within: readonly SceneElement[],
): SceneElement[] {
  const isOutside = ({ id }: SceneElement) => !within.some((container) => container.id === id);
  const outermost =
    containersOf(transaction, [element]).findLast(isOutside) ?? transaction.shapeUnder(element.id) ?? element;
  const root = isOutside(outermost) ? outermost : element;
  const group = root.groupIds.findLast((id) => !within.some(({ groupIds }) => groupIds.includes(id)));
  return withContents(transaction, group ? transaction.members(group) : [root]);
}
