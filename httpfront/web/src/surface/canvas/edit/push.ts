import { extentOf, extentOfAll, isFrame, isSolid, type SceneElement } from "../scene/element";
import { type Box, center, encloses, grow, moved, overlap, type Point, union } from "../scene/geometry";
import { follow, rerouteAround } from "./arrows";
import type { Call } from "./call";
import { placeLabel } from "./labels";
import { blockOf, contains, inset } from "./nesting";
import { translate } from "./translate";

/** The least space between something that we place and its neighbours. */
export const margin = 40;

/** Wide enough for an arrow with a short label. */
export const usualGap = { across: 140, down: 100 };

export const takesRoom = (element: SceneElement) => isSolid(element) || element.type === "freedraw";

export interface Room {
  /** The space to clear. */
  box: Box;
  /** What stays where it is, with whatever it is part of. */
  staying: readonly SceneElement[];
  /** The containers that are to hold the space, the innermost first. They grow as needed. */
  containers: readonly SceneElement[];
  /** Where the element that needs the space stood before it grew. What overlapped it there is meant to. */
  was?: Box;
  /** The ways that neighbours may go, as unit steps. By default all four. */
  ways?: readonly Point[];
  /** The space to leave around the box. By default {@link margin}. */
  gap?: number;
}

interface Block {
  elements: SceneElement[];
  was: Box;
  box: Box;
}

const allWays: Point[] = [
  [1, 0],
  [0, 1],
  [-1, 0],
  [0, -1],
];

/** The space from `a` to `b` along a way. It is negative if `b` begins before `a` ends. */
export function gapAlong([across, down]: Point, a: Box, b: Box): number {
  const [[ax, ay], [bx, by]] = [center(a), center(b)];
  return across ? across * (bx - ax) - (a.width + b.width) / 2 : down * (by - ay) - (a.height + b.height) / 2;
}

/** The way in which `b` lies from `a`, or gets clear of it soonest. */
export const wayBetween = (a: Box, b: Box, ways: readonly Point[] = allWays): Point =>
  ways.reduce((best, way) => (gapAlong(way, a, b) > gapAlong(best, a, b) ? way : best));

/** Pushes neighbours out of a space, and theirs in turn, through every container that has to grow for it. */
export function makeRoom(call: Call, wanted: Room): void {
  // Nothing moves until all is planned, since a block that is half way would seem to stand in another.
  const pushed: Block[] = [];
  const grown: [container: SceneElement, box: Box][] = [];
  let room = wanted;
  for (;;) {
    const blocks = planPushes(call, room);
    pushed.push(...blocks);
    const [container, ...containers] = room.containers;
    if (!container || container.locked) break;
    const was = extentOf(container);
    const needed = union([room.box, ...blocks.map(({ box }) => box)]);
    if (encloses(grow(was, -inset / 3), needed)) break;
    const title = call.titleOf(container.id)?.height ?? 0;
    const box = union([was, grow(needed, inset), moved(needed, [0, -inset - title])]);
    grown.push([container, box]);
    room = { box, was, containers, staying: [...room.staying, container] };
  }

  for (const [container, box] of grown) resizeContainer(call, container, box);
  for (const { elements, was, box } of pushed) {
    call.recordPushed(elements);
    translate(call, elements, [box.x - was.x, box.y - was.y]);
  }
  if (pushed.length > 0) for (const { box } of [wanted, ...pushed]) rerouteAround(call, box);
}

/** The blocks in the room's innermost container that must move, each with its new place. */
function planPushes(call: Call, { box, staying, containers, was, ways, gap = margin }: Room): Block[] {
  const fixed = new Set([...staying, ...containers].map(({ id }) => id));
  const [container] = containers;
  const title = container && call.titleOf(container.id);
  const blocks = new Map<string, Block | undefined>();
  const pushed = new Set<Block>();

  function blockAt(element: SceneElement): Block | undefined {
    if (blocks.has(element.id)) return blocks.get(element.id);
    const elements = blockOf(call, element, containers);
    const extent = extentOfAll(elements);
    const isMovable = elements.every(({ id, locked }) => !locked && !fixed.has(id));
    const block = isMovable ? { elements, was: extent, box: extent } : undefined;
    for (const { id } of [element, ...elements]) blocks.set(id, block);
    return block;
  }

  function neighbours(area: Box): Set<Block> {
    const isSibling = (other: SceneElement) =>
      takesRoom(other) && !fixed.has(other.id) && other.id !== title?.id && (!container || contains(container, other));
    const near = call.near(grow(area, margin)).filter(isSibling);
    return new Set([...near.flatMap((other) => blockAt(other) ?? []), ...pushed]);
  }

  /** A neighbour that has to move keeps the gap that it had, up to the usual one, so that an arrow still fits. */
  const queue: { from: Pick<Block, "box"> & Partial<Block>; way?: Point }[] = [{ from: { box, was } }];
  for (const { from, way: onward } of queue) {
    for (const block of neighbours(from.box)) {
      const way = onward ?? wayBetween(from.was ?? from.box, block.was, ways);
      const had = from.was ? gapAlong(way, from.was, block.was) : gap;
      if (had < 0 || !overlap(grow(from.box, Math.min(had, margin) - 1), block.box)) continue;
      const distance = Math.min(had, way[0] ? usualGap.across : usualGap.down) - gapAlong(way, from.box, block.box);
      if (distance < 1) continue;
      block.box = moved(block.box, [Math.round(way[0] * distance), Math.round(way[1] * distance)]);
      pushed.add(block);
      queue.push({ from: block, way });
    }
  }
  return [...pushed];
}

/** Gives a container another box. Its title keeps its place at the top, and its contents stay where they are. */
export function resizeContainer(call: Call, container: SceneElement, box: Box): void {
  const title = isFrame(container) ? undefined : call.freeLabelOf(container.id);
  if (title) {
    const isCentred = Math.abs(center(title)[0] - center(container)[0]) < container.width / 10;
    const x = isCentred ? center(box)[0] - title.width / 2 : box.x + Math.min(title.x - container.x, inset);
    translate(call, [title], [x - title.x, box.y + Math.min(title.y - container.y, inset / 3) - title.y]);
  }
  call.patch(container.id, box);
  placeLabel(call, container.id);
  for (const arrow of call.arrowsAt(container.id)) follow(call, arrow, container);
}
