import { type Binding, extentOfAll, randomId, type SceneElement } from "../scene/element";
import { withKnownArrowheads } from "../scene/style";
import type { Call } from "./call";
import { read, required, text } from "./payload";
import { offsetOfNew, positionFields } from "./position";

/** Each Mermaid source of a call, with its elements or with the reason that it has none. */
export type Diagrams = ReadonlyMap<string, readonly SceneElement[] | Error>;

/** Inserts a converted Mermaid diagram. Its nodes keep their Mermaid ids where those are free. */
export function mermaid(call: Call, payload: Record<string, unknown>, diagrams: Diagrams): void {
  const { source, ...position } = read(payload, { source: text, ...positionFields });
  const elements = diagrams.get(required(source, "source")) ?? [];
  if (elements instanceof Error) throw new Error(`Mermaid cannot draw this: ${elements.message}`);
  if (elements.length === 0) throw new Error("the Mermaid source draws nothing; it needs at least one node");

  const ids = new Map(elements.map(({ id }) => [id, call.find(id) ? `${id}-${randomId().slice(0, 4)}` : id]));
  const groups = new Map(elements.flatMap(({ groupIds }) => groupIds.map((id) => [id, randomId()])));
  const renamed = (id: string | null | undefined) => ids.get(id ?? "") ?? null;
  const rebound = (binding: Binding | null | undefined) => {
    const elementId = renamed(binding?.elementId);
    return binding && elementId ? { ...binding, elementId } : null;
  };

  const box = extentOfAll(elements);
  const [dx, dy] = offsetOfNew(call, box, [], position);
  const added = elements.map((element) => {
    const id = renamed(element.id) ?? element.id;
    call.laidOut.set(id, call.index);
    return call.add({
      ...withKnownArrowheads(element),
      id: element.containerId ? id : call.newId(id),
      x: element.x + dx,
      y: element.y + dy,
      groupIds: element.groupIds.map((group) => groups.get(group) ?? group),
      frameId: renamed(element.frameId),
      ...(element.containerId && { containerId: renamed(element.containerId) }),
      ...(element.points && { startBinding: null, endBinding: null }),
    });
  });
  // An arrow may come before the boxes that it joins.
  for (const [i, { points, startBinding, endBinding }] of elements.entries()) {
    const id = added[i]?.id;
    if (id && points) call.patch(id, { startBinding: rebound(startBinding), endBinding: rebound(endBinding) });
  }

  call.placeTexts(added);

  const [x, y, width, height] = [box.x + dx, box.y + dy, box.width, box.height].map(Math.round);
  const isPicture = elements.every(({ type }) => type === "image");
  const caveat = isPicture ? " as one image, since this kind has no editable form" : "";
  call.remarks.push(`Drew the diagram at ${x},${y}, ${width} by ${height}${caveat}.`);
}
