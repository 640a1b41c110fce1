/** No text that the picker gives the model has a password in it, even while the app shows that password. */

import { computeAccessibleName } from "dom-accessibility-api";

const standIn = "(hidden)";

/** A "show password" button changes its field's type. */
const formerPasswords = new WeakSet<EventTarget>();
const typeChanges = new MutationObserver(remember);

function remember(changes: MutationRecord[]): void {
  for (const { target, oldValue } of changes) if (oldValue?.toLowerCase() === "password") formerPasswords.add(target);
}

export function watchPasswords(): void {
  typeChanges.observe(document, { subtree: true, attributeFilter: ["type"], attributeOldValue: true });
  // The observer does not see into shadow trees.
  const onUse = (event: Event) => {
    const [field] = event.composedPath();
    if (field instanceof HTMLInputElement && field.type === "password") formerPasswords.add(field);
  };
  for (const type of ["focusin", "input"]) addEventListener(type, onUse, true);
}

type Field = HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement;

function isPassword(field: Field): boolean {
  remember(typeChanges.takeRecords());
  return field.type === "password" || field.matches("[autocomplete*=password i]") || formerPasswords.has(field);
}

export const readableValue = (field: Field) => (field.value && isPassword(field) ? standIn : field.value);

/** An element's accessible name. That includes the values of the fields inside the element, and inside its labels. */
export function nameOf(element: Element): string {
  const root = element.getRootNode() as Document | ShadowRoot;
  const labelIds = element.getAttribute("aria-labelledby")?.split(/\s+/) ?? [];
  const labels = [
    ...((element as Partial<Field>).labels ?? []),
    ...labelIds.flatMap((id) => root.getElementById?.(id) ?? []),
  ];
  const fields = [element, ...labels].flatMap((each) => [each, ...each.querySelectorAll("input")]);
  const oneSpaced = (text: string) => text.replace(/\s+/g, " ").trim();
  let name = oneSpaced(computeAccessibleName(element));
  for (const field of fields) {
    // A field's own value is in its name only if the field is its own label. A masked value is in no name.
    if (!(field instanceof HTMLInputElement) || (field === element && !labels.includes(field))) continue;
    const password = field.type !== "password" && isPassword(field) && oneSpaced(field.value);
    if (password) name = name.replaceAll(password, standIn);
  }
  return name;
}
