import { words } from "../../../ui/i18n";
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

const counted =
  (one: string, many = `${one}s`) =>
  (count: number) =>
    `${count} ${count === 1 ? one : many}`;

const text = words({
  en: { frame: counted("frame"), shape: counted("shape"), image: counted("image"), comma: ", " },
  zh: {
    frame: counted("个画框", "个画框"),
    shape: counted("个图形", "个图形"),
    image: counted("张图片", "张图片"),
    comma: "，",
  },
  pt: { frame: counted("moldura"), shape: counted("forma"), image: counted("imagem", "imagens"), comma: ", " },
});

const kindOf = (element: SceneElement) => (isFrame(element) ? "frame" : element.type === "image" ? "image" : "shape");

/** Such as "3 shapes" or "1 frame, 4 shapes". */
function summaryOf(subjects: SceneElement[]): string {
  const byKind = Object.groupBy(subjects, kindOf);
  const kinds = ["frame", "shape", "image"] as const;
  return kinds.flatMap((kind) => (byKind[kind] ? text[kind](byKind[kind].length) : [])).join(text.comma);
}
