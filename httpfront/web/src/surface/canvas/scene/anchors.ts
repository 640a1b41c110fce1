/** Finds elements again after edits. An id alone will not do: a script that writes a drawing may number them anew. */

import { cached } from "../../kit/cached";
import { findAll, storedAnchor, uniqueBySignature } from "../../kit/copies";
import type { SceneElement } from "./element";
import { isPositionalId } from "./file";
import type { Scene } from "./scene";
import { withContents } from "./selection";

interface Anchor {
  id: string;
  content: string;
  /** What no other element had, if there was such a thing: its content, or its content and box. */
  signature?: string;
}

/** Notes are stored, so this is a format. */
interface NoteAnchor {
  version: 1;
  elements: Anchor[];
}

function wordsOf(scene: Scene, element: SceneElement): string | undefined {
  return (scene.labelOf(element.id) ?? element).originalText || element.name || element.fileId || undefined;
}

/** What an element says or shows. Moving, resizing and styling it leave this as it is. */
function contentOf(scene: Scene, element: SceneElement): string {
  return `${element.type} ${wordsOf(scene, element) ?? ""}`;
}

/** Without words, one box is like any other, and only its place tells which it is. */
function signaturesOf(scene: Scene, element: SceneElement): string[] {
  const content = contentOf(scene, element);
  const placed = `${[element.x, element.y, element.width, element.height].map(Math.round)} ${content}`;
  return wordsOf(scene, element) ? [content, placed] : [placed];
}

const indexOf = cached((scene: Scene) => uniqueBySignature(scene.subjects(), (each) => signaturesOf(scene, each)));

/** The only element with this signature. */
const elementWith = (scene: Scene, signature: string) => indexOf(scene).get(signature);

function anchorOf(scene: Scene, element: SceneElement): Anchor {
  const signature = signaturesOf(scene, element).find((each) => elementWith(scene, each));
  return { id: element.id, content: contentOf(scene, element), signature };
}

/** The element, if its content is unchanged. */
function find(scene: Scene, { id, content, signature }: Anchor): SceneElement | undefined {
  const element = scene.find(id);
  const isSame = element && contentOf(scene, element) === content;
  if (isSame && !isPositionalId(id)) return element;
  return signature === undefined ? undefined : elementWith(scene, signature);
}

/** The ids that selected elements have after an edit. One that was reworded stays selected. */
export function followSelection(before: Scene, after: Scene, ids: Iterable<string>): string[] {
  const reworded = (id: string) => {
    const element = isPositionalId(id) ? undefined : after.find(id);
    const wasAnother =
      element && signaturesOf(after, element).some((each) => (elementWith(before, each)?.id ?? id) !== id);
    return wasAnother ? undefined : element;
  };
  return before.subjectsOf(ids).flatMap((each) => (find(after, anchorOf(before, each)) ?? reworded(each.id))?.id ?? []);
}

export function anchorNote(scene: Scene, ids: Iterable<string>): NoteAnchor {
  return { version: 1, elements: withContents(scene, ids).map((element) => anchorOf(scene, element)) };
}

/** The ids of a note's elements. None if one has changed or gone, or if a frame has gained another. */
export function relocateNote(scene: Scene, stored: unknown): string[] {
  const anchors = storedAnchor<NoteAnchor>(stored, 1)?.elements ?? [];
  const ids = new Set(findAll(anchors, (each) => find(scene, each)?.id));
  return ids.size === anchors.length && withContents(scene, ids).length === ids.size ? [...ids] : [];
}

/** The ids of those of a note's elements that are still there, reworded or not. */
export function remainingOfNote(scene: Scene, stored: unknown): string[] {
  const anchors = storedAnchor<NoteAnchor>(stored, 1)?.elements ?? [];
  const unchanged = anchors.map((each) => find(scene, each)?.id);
  const isRenumbered = anchors.some(({ id }, at) => isPositionalId(id) || (unchanged[at] ?? id) !== id);
  return anchors.flatMap(({ id }, at) => unchanged[at] ?? (isRenumbered ? undefined : scene.find(id)?.id) ?? []);
}
