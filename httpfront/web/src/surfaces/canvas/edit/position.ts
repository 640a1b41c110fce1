import { ends, extentOf, isFrame, isSolid, type SceneElement } from "../scene/element";
import { type Box, center, encloses, grow, overlap, type Point, union } from "../scene/geometry";
import { follow, steer } from "./arrows";
import type { Call } from "./call";
import type { Draft } from "./draft";
import { placeLabel } from "./labels";
import { type Checked, coordinate, name, spacing } from "./payload";

const directions = { rightOf: [1, 0], leftOf: [-1, 0], below: [0, 1], above: [0, -1] } as const;

export const relativeFields = { rightOf: name, leftOf: name, below: name, above: name, gap: spacing };
export const positionFields = { x: coordinate, y: coordinate, ...relativeFields };

/** Wide enough for an arrow with a short label. */
const usualGap = { across: 140, down: 100 };

/** The least space between something that we place and its neighbours. */
const margin = 40;

export const extentOfAll = (elements: readonly SceneElement[]) => union(elements.map(extentOf));

/** Moves elements together with their labels, the children of frames, and the arrows between them. */
export function translate(draft: Draft, elements: readonly SceneElement[], [dx, dy]: Point): void {
  if (dx === 0 && dy === 0) return;
  const withChildren = elements.flatMap((element) => [element, ...draft.childrenOf(element.id)]);
  const moving = new Set(withChildren.map(({ id }) => id));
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
      steer(draft, arrow.id);
    } else if (elements.length === 1) {
      throw new Error(`arrow ${JSON.stringify(arrow.id)} is bound at both ends; move those, or update its points`);
    }
  }
}

const isBound = (element: SceneElement) => ends.some((end) => element[end]);

/** How far `box` must move to stand where the fields say, or undefined if they name no neighbour. */
export function offsetBeside(
  call: Call,
  box: Box,
  moving: readonly SceneElement[],
  fields: Checked<typeof positionFields>,
): Point | undefined {
  const [relation, other] = (Object.keys(directions) as (keyof typeof directions)[]).filter((key) => fields[key]);
  if (!relation) return undefined;
  if (other || fields.x !== undefined || fields.y !== undefined) {
    throw new Error("give one position: x and y, or one of rightOf, leftOf, above, below");
  }
  const neighbours = call.unit(fields[relation] ?? "");
  if (neighbours.some((neighbour) => moving.some(({ id }) => id === neighbour.id))) {
    throw new Error(`${relation} must name an element other than the one placed`);
  }
  const anchor = extentOfAll(neighbours);
  const [across, down] = directions[relation];
  const [x, y] = center(anchor);
  const wanted = {
    ...box,
    x: x - box.width / 2 + across * ((anchor.width + box.width) / 2 + (fields.gap ?? usualGap.across)),
    y: y - box.height / 2 + down * ((anchor.height + box.height) / 2 + (fields.gap ?? usualGap.down)),
  };
  const ignored = new Set([...moving, ...moving.flatMap(({ id }) => call.childrenOf(id))].map(({ id }) => id));
  const room = Math.min(margin, fields.gap ?? margin) - 1;
  const blockers = (area: Box) => blockersOf(call, grow(area, room), ignored).filter((box) => !encloses(box, anchor));
  const spot = blockers(wanted).length > 0 ? nearestFree(wanted, across ? "y" : "x", room, blockers) : wanted;
  return [Math.round(spot.x) - box.x, Math.round(spot.y) - box.y];
}

function blockersOf(draft: Draft, spot: Box, ignored: ReadonlySet<string>): Box[] {
  return draft
    .near(spot)
    .filter((other) => !ignored.has(other.id) && (isSolid(other) || other.type === "freedraw"))
    .map(extentOf)
    .filter((extent) => overlap(extent, spot));
}

/** Slides along one axis, whichever way is shorter, so that several boxes below one parent fan out. */
function nearestFree(wanted: Box, axis: "x" | "y", room: number, blockers: (area: Box) => Box[]): Box {
  const size = axis === "x" ? "width" : "height";
  const lane = blockers({ ...wanted, [axis]: -1e9, [size]: 2e9 }).map((box) => ({
    start: box[axis],
    length: box[size],
  }));
  const slide = (from: number, walls: typeof lane) => {
    let at = from;
    for (const { start, length } of walls.sort((a, b) => a.start - b.start)) {
      if (start < at + wanted[size] + room && at - room < start + length) at = start + length + margin;
    }
    return at - from;
  };
  const mirrored = lane.map(({ start, length }) => ({ start: -start - length, length }));
  const [ahead, behind] = [slide(wanted[axis], lane), slide(-wanted[axis] - wanted[size], mirrored)];
  return { ...wanted, [axis]: wanted[axis] + (ahead <= behind ? ahead : -behind) };
}

/** How far a new `box` must move to stand where the fields say. If they say nothing, it goes in free space. */
export function offsetOfNew(
  call: Call,
  box: Box,
  added: readonly SceneElement[],
  fields: Checked<typeof positionFields>,
): Point {
  const beside = offsetBeside(call, box, added, fields);
  if (beside) return beside;
  const { x, y } = fields.x === undefined || fields.y === undefined ? freeSpot(call, box, added) : box;
  return [(fields.x ?? x) - box.x, (fields.y ?? y) - box.y];
}

/** Rows of about this width form below the drawing. */
const rowWidth = 1200;

function freeSpot(call: Call, box: Box, added: readonly SceneElement[]): Box {
  const ignored = new Set(added.map(({ id }) => id));
  const row = call.freeRow;
  if (row) {
    const next = { ...box, x: row.x + row.width + usualGap.across, y: row.y };
    if (row.width < rowWidth && blockersOf(call, grow(next, margin), ignored).length === 0) {
      call.freeRow = union([row, next]);
      return next;
    }
  }
  const others = call.subjects().filter(({ id }) => !ignored.has(id));
  const drawing = others.length > 0 ? extentOfAll(others) : { x: 0, y: -usualGap.down, height: 0 };
  call.freeRow = { ...box, x: Math.round(drawing.x), y: Math.round(drawing.y + drawing.height + usualGap.down) };
  return call.freeRow;
}

/** A frame clips what belongs to it, so an element joins the frame that it now stands in, which grows to hold it. */
export function settleInFrame(draft: Draft, element: SceneElement): void {
  if (isFrame(element)) return;
  const extent = extentOf(element);
  const [x, y] = center(extent);
  const holds = (frame: SceneElement) =>
    isSolid(element) && !encloses(extent, frame)
      ? encloses(frame, { x, y, width: 0, height: 0 })
      : encloses(frame, extent);
  const frames = draft.near(extent).filter((other) => isFrame(other) && holds(other));
  const frame = frames.find(({ id }) => id === element.frameId) ?? frames[0];
  if ((frame?.id ?? null) !== element.frameId) {
    draft.patch(element.id, { frameId: frame?.id ?? null });
    placeLabel(draft, element.id);
  }
  if (frame && !encloses(frame, extent)) {
    draft.patch(frame.id, union([frame, grow(extent, margin / 2)]));
    for (const arrow of draft.arrowsAt(frame.id)) follow(draft, arrow, frame);
  }
}
