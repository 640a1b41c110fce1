/** What became of each shape between two versions of a drawing. */

import { followSelection } from "../scene/anchors";
import { boxOf, differingFields, ends, internalFields, type SceneElement } from "../scene/element";
import type { Scene } from "../scene/scene";

export type Kind = "added" | "removed" | "reworded" | "moved" | "resized" | "changed";

/** A label counts as part of its shape. */
export interface ShapeDifference {
  before?: SceneElement;
  after?: SceneElement;
  kinds: Kind[];
}

/** These follow from other elements, or are made up anew each time that a file without them is read. */
export const derivedFields: ReadonlySet<string> = new Set([...internalFields, "boundElements", "index", "seed"]);
const identityFields = ["id", "containerId", "frameId", ...ends];
const placeFields = ["x", "y", "width", "height", "points"];
const wordFields = ["text", "originalText", "name", "label"];

export function wordsOf(scene: Scene, element: SceneElement): string {
  const { originalText, text, name } = scene.labelOf(element.id) ?? element;
  return originalText ?? text ?? name ?? "";
}

export function compareScenes(old: Scene, next: Scene) {
  const successors = new Map<string, SceneElement>();
  const taken = new Set<SceneElement>();
  const pair = (id: string, successor: SceneElement | undefined) => {
    if (!successor || successors.has(id) || taken.has(successor)) return;
    successors.set(id, successor);
    taken.add(successor);
  };
  for (const { id } of old.subjects()) pair(id, next.find(followSelection(old, next, [id])[0]));
  for (const { id } of old.subjects()) pair(id, next.subjectsOf([id])[0]);

  function kindsOf(before: SceneElement, after: SceneElement): Kind[] {
    const [from, to] = [boxOf(before), boxOf(after)];
    const differs = (...fields: (keyof typeof from)[]) =>
      fields.some((field) => Math.abs(from[field] - to[field]) >= 1);
    const isReworded = wordsOf(old, before) !== wordsOf(next, after);
    const isRebound = ends.some(
      (end) => successors.get(before[end]?.elementId ?? "") !== next.find(after[end]?.elementId),
    );
    // An arrow follows the shapes at its ends, and a shape grows with its words.
    const isLed = ends.some((end) => after[end]) && !isRebound;
    const isResized = differs("width", "height") && !isReworded && !isLed;
    const isMoved = differs("x", "y") && !(isReworded && differs("width", "height")) && !isLed;
    const isBent = !isLed && !isResized && JSON.stringify(before.points) !== JSON.stringify(after.points);
    const [oldLabel, newLabel] = [old.labelOf(before.id), next.labelOf(after.id)];
    const isStyled = hasOtherStyle(before, after) || (oldLabel && newLabel && hasOtherStyle(oldLabel, newLabel));
    const kinds = {
      reworded: isReworded,
      moved: isMoved,
      resized: isResized,
      changed: isRebound || isBent || isStyled,
    };
    return (Object.keys(kinds) as (keyof typeof kinds)[]).filter((kind) => kinds[kind]);
  }

  const differences: ShapeDifference[] = [
    ...old.subjects().map((before) => {
      const after = successors.get(before.id);
      return { before, after, kinds: after ? kindsOf(before, after) : ["removed" as const] };
    }),
    ...next.subjects().flatMap((after) => (taken.has(after) ? [] : { after, kinds: ["added" as const] })),
  ];
  return { differences: differences.filter(({ kinds }) => kinds.length > 0), successors };
}

const notStyle = new Set([...derivedFields, ...identityFields, ...placeFields, ...wordFields]);

const hasOtherStyle = (before: SceneElement, after: SceneElement) =>
  differingFields(before, after).some((field) => !notStyle.has(field));
