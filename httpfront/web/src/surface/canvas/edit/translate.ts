import { ends, type SceneElement } from "../scene/element";
import type { Point } from "../scene/geometry";
import { follow, setBends } from "./arrows";
import { placeLabel } from "./labels";
import type { Transaction } from "./transaction";

/** Moves elements together with their labels, the texts in them, the children of frames, and the arrows between them. */
export function translate(transaction: Transaction, elements: readonly SceneElement[], [dx, dy]: Point): void {
  if (dx === 0 && dy === 0) return;
  const withChildren = elements.flatMap((element) => [element, ...transaction.childrenOf(element.id)]);
  const texts = withChildren.flatMap(({ id }) => transaction.textsIn(id)).filter(({ locked }) => !locked);
  const moving = new Set([...withChildren, ...texts].map(({ id }) => id));
  const stays = (id: string | undefined) => id !== undefined && !moving.has(id);
  const step = ({ id, x, y }: SceneElement) => {
    transaction.patch(id, { x: x + dx, y: y + dy });
    placeLabel(transaction, id);
  };

  const before = transaction.subjectsOf(moving);
  const beforeById = new Map<string | undefined, SceneElement>(before.map((element) => [element.id, element]));
  const arrows = transaction.subjectsOf(
    before.flatMap(({ id }) => [id, ...transaction.arrowsAt(id).map((arrow) => arrow.id)]),
  );
  for (const element of before) if (!isBound(element)) step(element);
  for (const arrow of arrows.filter(isBound)) {
    const targets = ends.map((end) => arrow[end]?.elementId);
    const was = beforeById.get(targets[0]) ?? beforeById.get(targets[1]);
    if (targets.every((id) => (id ? moving.has(id) : moving.has(arrow.id)))) step(arrow);
    else if (was) follow(transaction, arrow, was);
    else if (!targets.every(stays)) {
      step(arrow);
      setBends(transaction, arrow.id);
    } else if (elements.length === 1) {
      throw new Error(`arrow ${JSON.stringify(arrow.id)} is bound at both ends; move those, or update its points`);
    }
  }
}

const isBound = (element: SceneElement) => ends.some((end) => element[end]);
