import { extentOf, extentOfAll, isFrame, type SceneElement } from "../scene/element";
import { grow, overlap } from "../scene/geometry";
import type { Call } from "./call";
import { type Fields, setFields } from "./fields";
import { placeLabel } from "./labels";
import { containersOf, inset, withContents } from "./nesting";
import { quote } from "./payload";
import { makeRoom, takesRoom } from "./push";

/** Fits a new frame or rectangle around elements, beneath them and with room for its title. Others are pushed out. */
export function surround(call: Call, element: SceneElement, named: SceneElement[], fields: Fields): void {
  if (named.some(({ id }) => id === element.id)) throw new Error("around must name other elements");
  const members = withContents(call, named).filter(({ id }) => id !== element.id);
  const containers = containersOf(call, members);
  const inner = grow(extentOfAll(members), inset);
  const isStuck = (other: SceneElement) =>
    other.locked && takesRoom(other) && overlap(extentOf(other), inner) && ![...members, ...containers].includes(other);
  const stuck = call.near(inner).find(isStuck);
  if (stuck)
    throw new Error(`it would cover ${quote(stuck.id)}, which the user has locked; name that too, or move the rest`);

  // It has no height until there is room, or the others would seem to stand in it.
  call.patch(element.id, { ...inner, height: 0 });
  setFields(call, element.id, isFrame(element) ? fields : { verticalAlign: "top", rounded: false, ...fields });
  const title = call.labelOf(element.id)?.height ?? 0;
  const box = { ...inner, width: call.get(element.id).width, y: inner.y - title, height: inner.height + title };
  call.patch(element.id, { height: 0 });
  makeRoom(call, { box, staying: [element, ...members], containers });
  call.patch(element.id, box);
  placeLabel(call, element.id);

  if (!isFrame(element)) {
    call.sink(element.id, [...members, ...call.near(box).filter((other) => other.points)]);
    return;
  }
  for (const member of members.filter((other) => !isFrame(other))) {
    call.patch(member.id, { frameId: element.id });
    placeLabel(call, member.id);
  }
}
