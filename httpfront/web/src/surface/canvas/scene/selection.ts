import { t } from "../../../ui/i18n";
import type { SurfaceSelection } from "../../contract";
import { displayName } from "../../kit/excerpt";
import { extentOf, isFrame, type SceneElement } from "./element";
import { encloses } from "./geometry";
import { rowOf } from "./rows";
import type { Scene } from "./scene";

/** What is in a frame. Files written by hand often leave `frameId` out, so what lies wholly inside counts too. */
function contentsOf(scene: Scene, frame: SceneElement): SceneElement[] {
  const liesInside = (element: SceneElement) => !isFrame(element) && encloses(frame, extentOf(element));
  return scene.subjects().filter((each) => (scene.find(each.frameId) ? each.frameId === frame.id : liesInside(each)));
}

/** The elements with these ids, each frame followed by its contents. */
export function withContents(scene: Scene, ids: Iterable<string>): SceneElement[] {
  const subjects = scene.subjectsOf(ids);
  return [...new Set(subjects.flatMap((each) => (isFrame(each) ? [each, ...contentsOf(scene, each)] : each)))];
}

/** The elements with these ids, but for those that a frame among them stands for. */
export function withoutContents(scene: Scene, ids: Iterable<string>): SceneElement[] {
  const subjects = scene.subjectsOf(ids);
  const contents = new Set(subjects.filter(isFrame).flatMap((frame) => contentsOf(scene, frame)));
  return subjects.filter((element) => !contents.has(element));
}

export function selectionOf(path: string, scene: Scene, ids: Iterable<string>): SurfaceSelection | null {
  const subjects = withContents(scene, ids);
  if (subjects.length === 0) return null;
  const elements = subjects.map((element) => rowOf(scene, element));
  return { resource: { path, display: displayName(path) }, elements, summary: summaryOf(subjects) };
}

const kindOf = (element: SceneElement) => (isFrame(element) ? "frame" : element.type === "image" ? "image" : "shape");

/** Such as "3 shapes" or "1 frame, 4 shapes". */
function summaryOf(subjects: SceneElement[]): string {
  const byKind = Object.groupBy(subjects, kindOf);
  const kinds = ["frame", "shape", "image"] as const;
  return kinds.flatMap((kind) => (byKind[kind] ? t.canvas.counts[kind](byKind[kind].length) : [])).join(t.canvas.comma);
}
