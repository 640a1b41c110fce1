/** Prepares the element that was found for the keyboard, and sets the values that no key can. */

import { focusedElement } from "../live";
import { foundElement } from "./find";
import { labelsOf } from "./outline";
import { lineageOf, tidy } from "./tree";

const chosenTypes = /^(date|time|datetime-local|month|week|color|range)$/;
const untypedTypes = /^(checkbox|radio|file|button|submit|reset|image)$/;

function foundField(): Element {
  const element = foundElement();
  return (element instanceof HTMLLabelElement && element.control) || element;
}

export function takeKeyboard(): void {
  const field = foundField();
  if (field instanceof HTMLElement) field.focus();
  const hasIt = lineageOf(focusedElement() ?? undefined).includes(field) || field.matches(":root, body");
  if (!hasIt) throw new Error("it cannot take the keyboard; it may be no control, or a dialog may be open");
}

/** False if a frame inside this document has it. */
export const hasKeyboard = () =>
  (window === top || document.hasFocus()) && !focusedElement()?.matches("iframe, frame, embed, object");

/** Selects what the field holds, and says whether the value is still to be typed. */
export function beginFill(value: string): boolean {
  const field = foundField();
  const isInput = field instanceof HTMLInputElement && !untypedTypes.test(field.type);
  const isEditable = field instanceof HTMLElement && field.isContentEditable;
  if (!isInput && !isEditable && !(field instanceof HTMLTextAreaElement))
    throw new Error(field.matches("select") ? "it is a list; use select" : "it is no text field");
  if (field.matches("[readonly]")) throw new Error("it is read-only");
  takeKeyboard();
  if (isInput && chosenTypes.test(field.type)) {
    // React replaces the element's own setter, and would take the value for one that it knows.
    Reflect.set(HTMLInputElement.prototype, "value", value, field);
    if (value !== "" && field.value === "") throw new Error(`a field of type ${field.type} does not take that value`);
    announceChange(field);
    return false;
  }
  if (field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement) field.select();
  else getSelection()?.selectAllChildren(field);
  return true;
}

export function choose(value: string): void {
  const list = foundField();
  if (!(list instanceof HTMLSelectElement)) throw new Error("it is no <select>; click it, and then its option");
  const options = [...list.options];
  const option =
    options.find((each) => each.value === value) ??
    options.find(({ label }) => tidy(label, 1000).toLowerCase() === tidy(value, 1000).toLowerCase());
  if (!option) throw new Error(`it has no such option. It has:\n${labelsOf(list).slice(0, 30).join("\n")}`);
  if (option.matches(":disabled")) throw new Error("that option is disabled");
  takeKeyboard();
  option.selected = true;
  announceChange(list);
}

function announceChange(field: Element): void {
  field.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
  field.dispatchEvent(new Event("change", { bubbles: true }));
}
