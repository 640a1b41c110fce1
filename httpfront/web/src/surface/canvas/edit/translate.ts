import { ends, type SceneElement } from "../scene/element";
import type { Point } from "../scene/geometry";
import { follow, setBends } from "./arrows";
import type { Draft } from "./draft";
import { placeLabel } from "./labels";

/** Moves elements together with their labels, the texts in them, the children of frames, and the arrows between them. */
export function translate(draft: Draft, elements: readonly SceneElement[], [dx, dy]: Point): void {
  if (dx === 0 && dy === 0) return;
  const withChildren = elements.flatMap((element) => [element, ...draft.childrenOf(element.id)]);
  const texts = withChildren.flatMap(({ id }) => draft.textsIn(id)).filter(({ locked }) => !locked);
  const moving = new Set([...withChildren, ...texts].map(({ id }) => id));
  const stays = (id: string | undefined) => id !== undefined && !moving.has(id);
  const step = ({ id, x, y }: SceneElement) => {
    draft.patch(id, { x: x + dx, y: y + dy });
    placeLabel(draft, id);
  };

  const before = draft.subjectsOf(moving);
  const beforeById = new Map<string | undefined, SceneElement>(before.map((element) => [element.id, element]));
  const arrows = draft.subjectsOf(before.flatMap(({ id }) => [id, ...draft.arrowsAt(id).map((arrow) => arrow.id)]));
  for (const element of before) if (!isBound(element)) step(element);
  for (const arrow of arrows.filter(isBound)) {
    const targets = ends.map((end) => arrow[end]?.elementId);
    const was = beforeById.get(targets[0]) ?? beforeById.get(targets[1]);
    if (targets.every((id) => (id ? moving.has(id) : moving.has(arrow.id)))) step(arrow);
    else if (was) follow(draft, arrow, was);
    else if (!targets.every(stays)) {
      step(arrow);
      setBends(draft, arrow.id);
    } else if (elements.length === 1) {
      throw new Error(`arrow ${JSON.stringify(arrow.id)} is bound at both ends; move those, or update its points`);
    }
  }
}

const isBound = (element: SceneElement) => ends.some((end) => element[end]);
