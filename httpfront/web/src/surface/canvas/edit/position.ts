import { extentOf, extentOfAll, isFrame, isSolid, type SceneElement } from "../scene/element";
import { isWords } from "../scene/free-texts";
import { type Box, center, encloses, grow, overlap, type Point, union } from "../scene/geometry";
import { follow } from "./arrows";
import type { Call } from "./call";
import { placeLabel } from "./labels";
import { containersOf, contains } from "./nesting";
import { type Checked, coordinate, name, quote, spacing } from "./payload";
import { makeRoom, margin, takesRoom, usualGap } from "./push";
import type { Transaction } from "./transaction";

const directions = { rightOf: [1, 0], leftOf: [-1, 0], below: [0, 1], above: [0, -1] } as const;

export const relativeFields = { rightOf: name, leftOf: name, below: name, above: name, inside: name, gap: spacing };
export const positionFields = { x: coordinate, y: coordinate, ...relativeFields };

type Position = Checked<typeof positionFields>;

/** Something placed beside a neighbour slides past at most this many of its own size. Further would look lost. */
const furthestSlide = 2;

/**
 * How far `box` must move to stand where the fields say, or undefined if they name no neighbour. If no spot near
 * there is free, what is in the way is pushed aside.
 */
export function offsetBeside(
  call: Call,
  box: Box,
  moving: readonly SceneElement[],
  position: Position,
): Point | undefined {
  const holder = position.inside === undefined ? undefined : call.named(position.inside);
  const fields = { ...position, ...(holder && spotInside(call, holder, moving, position)) };
  const [relation, other] = relationsIn(fields);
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
  const staying = moving.flatMap((element) => [element, ...call.childrenOf(element.id), ...call.textsIn(element.id)]);
  const ignored = new Set(staying.map(({ id }) => id));
  const gap = Math.min(margin, fields.gap ?? margin);
  const blockers = (area: Box) =>
    blockersOf(call, grow(area, gap - 1), ignored).filter((other) => !encloses(extentOf(other), anchor));

  const inTheWay = blockers(wanted);
  const [axis, size] = across ? (["y", "height"] as const) : (["x", "width"] as const);
  const free =
    inTheWay.length > 0 ? nearestFree(wanted, axis, gap - 1, (area) => blockers(area).map(extentOf)) : wanted;
  const isFar = Math.abs(free[axis] - wanted[axis]) > furthestSlide * (box[size] + margin);
  const spot = isFar && !inTheWay.some(({ locked }) => locked) ? wanted : free;

  // It belongs in the neighbour's containers if it was told to, or reaches into them.
  const around = containersOf(call, neighbours).filter(({ id }) => !ignored.has(id));
  const innermost = around.findIndex((each) => each.id === holder?.id || overlap(extentOf(each), spot));
  const containers = innermost < 0 ? [] : around.slice(innermost);
  const ways: Point[] = [
    [Math.abs(down), Math.abs(across)],
    [-Math.abs(down), -Math.abs(across)],
  ];
  if (containers.length > 0 || (isFar && spot === wanted)) {
    makeRoom(call, { box: spot, staying: [...staying, ...neighbours], containers, ways, gap });
  }
  return [Math.round(spot.x) - box.x, Math.round(spot.y) - box.y];
}

const relationsIn = (fields: Position) =>
  (Object.keys(directions) as (keyof typeof directions)[]).filter((key) => fields[key]);

/** With `inside` alone, an element goes after the container's lowest box. */
function spotInside(call: Call, holder: SceneElement, moving: readonly SceneElement[], fields: Position): Position {
  const isMember = (other: SceneElement) =>
    isSolid(other) &&
    !isWords(other) &&
    !moving.some(({ id }) => id === other.id) &&
    containersOf(call, [other])[0] === holder;
  const members = call.near(extentOf(holder)).filter(isMember);
  const [relation] = relationsIn(fields);
  const neighbour = relation ? call.unit(fields[relation] ?? "")[0] : members.sort((a, b) => b.y - a.y || b.x - a.x)[0];
  if (!neighbour || !contains(holder, neighbour)) {
    const cause = neighbour ? `${quote(neighbour.id)} does not stand in` : "there is no box in";
    throw new Error(`${cause} ${quote(holder.id)}; give x and y, or another neighbour`);
  }
  return relation ? {} : { [holder.width > 2 * holder.height ? "below" : "rightOf"]: neighbour.id };
}

function blockersOf(transaction: Transaction, spot: Box, ignored: ReadonlySet<string>): SceneElement[] {
  return transaction
    .near(spot)
    .filter((other) => !ignored.has(other.id) && takesRoom(other) && overlap(extentOf(other), spot));
}

/** Slides along one axis, whichever way is shorter, so that several boxes below one parent fan out. */
export function nearestFree(wanted: Box, axis: "x" | "y", room: number, blockers: (area: Box) => Box[]): Box {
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
export function offsetOfNew(call: Call, box: Box, added: readonly SceneElement[], fields: Position): Point {
  const beside = offsetBeside(call, box, added, fields);
  if (beside) return beside;
  if (fields.x === undefined && fields.y === undefined) for (const { id } of added) call.unplaced.add(id);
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
export function settleInFrame(transaction: Transaction, element: SceneElement): void {
  if (isFrame(element)) return;
  const extent = extentOf(element);
  const [x, y] = center(extent);
  const holds = (frame: SceneElement) =>
    isSolid(element) && !encloses(extent, frame)
      ? encloses(frame, { x, y, width: 0, height: 0 })
      : encloses(frame, extent);
  const frames = transaction.near(extent).filter((other) => isFrame(other) && holds(other));
  const frame = frames.find(({ id }) => id === element.frameId) ?? frames[0];
  if ((frame?.id ?? null) !== element.frameId) {
    transaction.patch(element.id, { frameId: frame?.id ?? null });
    placeLabel(transaction, element.id);
  }
  if (frame && !encloses(frame, extent)) {
    transaction.patch(frame.id, union([frame, grow(extent, margin / 2)]));
    for (const arrow of transaction.arrowsAt(frame.id)) follow(transaction, arrow, frame);
  }
}
