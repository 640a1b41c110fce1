import { differingFields, ends, internalFields, isEdited, pathOf, type SceneElement } from "../scene/element";
import { sameBox } from "../scene/geometry";
import { follow, routeArrows, setBends } from "./arrows";
import { fitLabel, fitText } from "./labels";
import { type ElementEdit, Transaction, type Typesetter } from "./transaction";

/** The transaction derives `boundElements`, and Excalidraw assigns `index`. */
const derived = new Set([...internalFields, "boundElements", "index"]);

const routeFields = ["x", "y", "width", "height", "points"];

const wordsOf = ({ originalText, name }: SceneElement) => originalText ?? name;

/**
 * The scene with a call's edits taken back. Whatever the user has done since stays: a field is restored only
 * while it still has the value that the call gave it, and a new element goes only if nobody has typed in it.
 */
export function revert(elements: readonly SceneElement[], edits: ElementEdit[], typeset: Typesetter): SceneElement[] {
  const transaction = new Transaction(elements, typeset);
  const current = new Map(elements.map((element) => [element.id, element]));
  const standing = edits.flatMap(({ before, after }) => {
    const now = current.get(after.id);
    return now && (after.isDeleted || !now.isDeleted) ? { before, after, now } : [];
  });

  const written = new Map(edits.map(({ after }) => [after.id, wordsOf(after)]));
  const typed = transaction.all().filter((element) => wordsOf(element) !== written.get(element.id));
  const editedSince = new Set(typed.flatMap(({ id, containerId }) => [id, containerId]));

  // Deleted elements return first, unbound, so that bindings to them can return too.
  for (const { before, now } of standing) {
    if (!before || before.isDeleted) {
      if (!editedSince.has(now.id)) transaction.remove(now.id);
    } else if (now.isDeleted)
      transaction.patch(now.id, { isDeleted: false, boundElements: [], ...detached(now, () => undefined) });
  }
  for (const { before, after, now } of standing) {
    if (!before || before.isDeleted) continue;
    const usersOwn = new Set<string>(differingFields(after, now));
    if (now.points && routeFields.some((field) => usersOwn.has(field)))
      for (const field of routeFields) usersOwn.add(field);
    const fields = differingFields(before, after).filter((field) => !derived.has(field) && !usersOwn.has(field));
    const restored = { ...now, ...Object.fromEntries(fields.map((field) => [field, before[field]])) };
    const hasRival = now.isDeleted && transaction.labelOf(restored.containerId ?? "");
    const { boundElements } = transaction.get(now.id);
    transaction.patch(now.id, { ...restored, boundElements, ...detached(restored, (id) => transaction.find(id)) });
    if (restored.containerId && (hasRival || !transaction.find(restored.containerId))) transaction.remove(now.id);
  }

  const isUntouched = new Map(
    standing.map(({ after, now }) => [now.id, !isEdited({ ...after, index: now.index }, now)]),
  );
  for (const { before, now } of standing) {
    const isKept = (!before || before.isDeleted) && transaction.find(now.id);
    if (isKept) isUntouched.set(now.containerId ?? now.id, false);
  }
  for (const { now } of standing) refit(transaction, now, (id) => isUntouched.get(id) === true);
  routeArrows(transaction);
  return transaction.finish();
}

/** The fields that free an element from those of its targets that are gone. An id may since have gone to an arrow. */
function detached(element: SceneElement, find: (id: string) => SceneElement | undefined): Partial<SceneElement> {
  const fields: Partial<SceneElement> = {};
  for (const end of ends) {
    const target = element[end] && find(element[end].elementId);
    if (element[end] && (!target || target.points)) fields[end] = null;
  }
  for (const key of ["containerId", "frameId"] as const) if (element[key] && !find(element[key])) fields[key] = null;
  return fields;
}

/** Where the user's later work and the restored fields meet, labels and arrows have to be laid out again. */
function refit(transaction: Transaction, was: SceneElement, isExact: (id: string) => boolean): void {
  const element = transaction.find(was.id);
  if (!element || !isEdited(was, element)) return;
  if (!isExact(was.id)) {
    if (element.type === "text" && !element.containerId) fitText(transaction, was.id);
    else if (element.type === "arrow") setBends(transaction, was.id, pathOf(element).slice(1, -1));
    else fitLabel(transaction, element.containerId ?? was.id);
  } else if (element.containerId && !isExact(element.containerId)) {
    fitLabel(transaction, element.containerId);
  }
  if (sameBox(was, transaction.get(was.id))) return;
  for (const arrow of transaction.arrowsAt(was.id)) if (!isExact(arrow.id)) follow(transaction, arrow, was);
}
