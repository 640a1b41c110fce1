import type { SceneElement } from "../scene/element";
import { center, clamp, fractionsOf, pointAt } from "../scene/geometry";
import { fitText, placeLabel, setWhole, shapeToTextRatio } from "./labels";
import type { Transaction } from "./transaction";
import { translate } from "./translate";

/** The least space between a free label and the edge of its box, when the box has to grow for it. */
const padding = 10;

/**
 * Does for a free label what Excalidraw does for a bound one, after it or its box has changed: a centred label stays
 * centred, any other keeps its corner, and the box grows to hold it. Both are given as they were.
 */
export function fitFreeLabel(transaction: Transaction, was: SceneElement, labelWas: SceneElement): void {
  if (!transaction.find(labelWas.id) || labelWas.locked) return;
  if (labelWas.type === "text") fitText(transaction, labelWas.id);
  else fitBand(transaction, labelWas.id);
  const [shape, label] = [transaction.get(was.id), transaction.get(labelWas.id)];
  const [u, v] = fractionsOf(was, center(labelWas));
  const ratio = shapeToTextRatio(shape);

  const fit = (position: "x" | "y", size: "width" | "height", fraction: number) => {
    const isCentred = Math.abs(fraction - 0.5) < 0.12;
    const indent = labelWas[position] - was[position];
    const needed = isCentred ? (label[size] + 2 * padding) * ratio : clamp(indent, 0, 30) + label[size] + padding;
    const length = label[size] > labelWas[size] + 1 ? Math.max(shape[size], Math.ceil(needed)) : shape[size];
    const middle = isCentred ? length / 2 : Math.min(indent, length - label[size] - padding / 2) + label[size] / 2;
    return [length, middle / length] as const;
  };
  const [[width, across], [height, down]] = [fit("x", "width", u), fit("y", "height", v)];
  const [x, y] = pointAt(transaction.patch(shape.id, { width, height }), [across, down]);
  translate(transaction, [label], [x - center(label)[0], y - center(label)[1]]);
}

/** Gives the band behind a title the size of its words. */
function fitBand(transaction: Transaction, id: string): void {
  const words = transaction.labelOf(id);
  if (!words) return;
  const { width, height } = transaction.patch(words.id, setWhole(transaction, words));
  transaction.patch(id, { width: width + 2 * padding, height: height + padding });
  placeLabel(transaction, id);
}
