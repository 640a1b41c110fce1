import { ends, extentOf, extentOfAll, type SceneElement } from "../scene/element";
import { type Box, between, center, moved, type Point, shift, union } from "../scene/geometry";
import { bind, rerouteAround, setBends } from "./arrows";
import type { Call } from "./call";
import { blockOf, containersOf } from "./nesting";
import { quote } from "./payload";
import { gapAlong, makeRoom, wayBetween } from "./push";
import { translate } from "./translate";

/** The least length of the two arrows. */
const arrowLength = 80;

/** The arrow that joins two elements, by preference the one that runs from the first. */
export function arrowBetween(call: Call, ids: readonly string[]): SceneElement {
  const [a, b] = ids.map((id) => call.bindable(id));
  if (!a || !b || ids.length > 2 || a.id === b.id) throw new Error("between must name two different elements");
  const running = (from: SceneElement, to: SceneElement) =>
    call.arrowsAt(from.id).find((arrow) => arrow.endBinding?.elementId === to.id);
  const arrow = running(a, b) ?? running(b, a);
  if (!arrow)
    throw new Error(`no arrow joins ${quote(a.id)} and ${quote(b.id)}; connect them first, or give a position`);
  return arrow;
}

/** Puts a new element on an arrow. The arrow now ends there and keeps its label, and a copy runs on. */
export function insertOnArrow(call: Call, element: SceneElement, arrow: SceneElement): void {
  call.claim([arrow]);
  const [from, to] = [call.get(arrow.startBinding?.elementId ?? ""), call.get(arrow.endBinding?.elementId ?? "")];
  const containers = containersOf(call, [from, to]);
  const blockAt = (end: SceneElement) => blockOf(call, end, containers).filter(({ id }) => id !== element.id);
  const [source, target] = [blockAt(from), blockAt(to)];
  // Two members of one group have nothing but themselves to keep clear of.
  const [start, finish] = source.includes(to) ? [[from], [to]] : [source, target];
  const [first, last] = [extentOfAll(start), extentOfAll(finish)];
  const way = wayBetween(first, last);

  const label = call.labelOf(arrow.id);
  const lead = Math.max(arrowLength, ((way[0] ? label?.width : label?.height) ?? 0) + arrowLength * 0.75);
  const centred = moved(element, shift(between(center(from), center(to), 0.5), center(element), -1));
  const [behind, ahead] = [gapAlong(way, first, centred), gapAlong(way, centred, last)];
  const step = Math.max(lead, (behind + ahead) / 2) - behind;
  const { x, y, width, height } = moved(centred, [way[0] * step, way[1] * step]);
  const box: Box = { x: Math.round(x), y: Math.round(y), width, height };

  // What the target is joined to in its own row makes way too, so that the row stays one.
  const reach = union([box, moved(box, [(way[0] * arrowLength) / 2, (way[1] * arrowLength) / 2])]);
  const row = gapAlong(way, box, last) < arrowLength ? union([last, ...rowOf(call, to, way)]) : box;
  const { x: left, y: top, width: wide, height: high } = union([box, row]);
  const room = { ...reach, ...(way[0] ? { y: top, height: high } : { x: left, width: wide }) };
  makeRoom(call, { box: room, staying: [element, ...start], containers, ways: [way] });
  translate(call, [element], [box.x - element.x, box.y - element.y]);

  const onward = call.add({ ...call.get(arrow.id), id: call.newId(), link: null });
  bind(call, onward.id, "startBinding", element);
  bind(call, arrow.id, "endBinding", element);
  for (const { id } of [arrow, onward]) setBends(call, id);
  rerouteAround(call, box);
}

function rowOf(call: Call, element: SceneElement, way: Point): Box[] {
  const joined = call
    .arrowsAt(element.id)
    .flatMap((arrow) => ends.flatMap((end) => call.find(arrow[end]?.elementId) ?? []));
  const own = extentOf(element);
  return joined.map(extentOf).filter((other) => gapAlong(way, own, other) < 0 && gapAlong(way, other, own) < 0);
}
