import type { MountedEditor } from "./editor";
import { extentOf, isLinear, pathOf, type SceneElement } from "./scene/element";
import { grow } from "./scene/geometry";

export function svg(name: string, attributes: object): SVGElement {
  const element = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, String(value));
  return element;
}

export const markOf = (element: SceneElement) =>
  isLinear(element)
    ? svg("polyline", { points: pathOf(element) })
    : svg("rect", { ...grow(extentOf(element), 6), rx: 12 });

/** A group above the drawing that has its coordinates, through scrolling and zooming. */
export function sceneLayer({ api, wrapper }: Pick<MountedEditor, "api" | "wrapper">): SVGElement {
  const layer = wrapper
    .appendChild(svg("svg", { class: "canvas-marks", "aria-hidden": true }))
    .appendChild(svg("g", {}));
  api.onChange((_, { scrollX, scrollY, zoom }) => {
    layer.setAttribute("transform", `scale(${zoom.value}) translate(${scrollX} ${scrollY})`);
  });
  return layer;
}
