import { isShape, type SceneElement } from "../scene/element";
import { defaultFont } from "../scene/style";
import { addLabel, fitLabel, fitText } from "./labels";
import { Transaction, type Typesetter } from "./transaction";

/** An element as a file has it. */
interface Stored {
  id: string;
  boundElements?: unknown;
  label?: { text?: unknown; fontSize?: unknown } | null;
}

/**
 * Completes the shorthand in which models and scripts write drawings: text without a size or font, and
 * `label: {text}` in place of a bound text element. Excalidraw alone would show neither.
 */
export function expandShorthand(
  restored: readonly SceneElement[],
  stored: readonly Stored[],
  typeset: Typesetter,
): SceneElement[] {
  const transaction = new Transaction(restored, typeset);
  for (const { id, boundElements, label } of stored) {
    const element = transaction.find(id);
    if (element?.type === "text" && !(element.width && element.height && element.fontSize && element.fontFamily)) {
      const { fontSize = defaultFont.fontSize, fontFamily = defaultFont.fontFamily } = element;
      transaction.patch(id, { fontSize, fontFamily, lineHeight: undefined });
      if (element.containerId) fitLabel(transaction, element.containerId);
      else fitText(transaction, id);
    }
    // Once the element has been saved in full, its `boundElements` say whether it still has the label.
    const isLabelled =
      typeof label?.text === "string" && label.text.trim() && !boundElements && !transaction.labelOf(id);
    if (element && isLabelled && (isShape(element) || element.type === "arrow")) {
      const added = addLabel(transaction, element);
      const fontSize = typeof label.fontSize === "number" ? label.fontSize : added.fontSize;
      transaction.patch(added.id, { originalText: String(label.text), fontSize });
      fitLabel(transaction, id);
    }
  }
  return transaction.finish();
}
