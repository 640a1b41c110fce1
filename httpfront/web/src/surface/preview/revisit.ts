/** What has become of the elements that a note was made on. */

import type { ElementRow, Outcome, SurfaceSelection } from "../contract";
import { describe } from "./describe";
import type { Preview } from "./preview";
import type { Picked } from "./protocol";
import * as untrusted from "./untrusted";

/** An element is found by what it says or, if that has changed, by its selector. */
export async function findAgain(preview: Preview, ids: string[], anchors: unknown): Promise<Picked[]> {
  const each = ids.map(async (id, at) => {
    const anchor = untrusted.anchor(untrusted.list(anchors, 50)[at]);
    const [same] = untrusted.picked(await preview.call("find", [anchor]));
    return same ?? untrusted.picked(await preview.call("match", [id]));
  });
  return (await Promise.all(each)).flat();
}

const viewportIn = (facts: string[] = []) => /the viewport is \d+x/.exec(facts.join())?.[0];

/** An element that others have merely pushed aside is untouched. Its size counts only in a window of the same width. */
export async function outcomeOf(preview: Preview, noted: SurfaceSelection, ids: string[]): Promise<Outcome> {
  if (ids.length === 0) return "gone";
  const { elements, facts } = await describe(preview, { ids, offset: 0, limit: ids.length, sourceMs: 0 });
  const hasSize = viewportIn(facts) === viewportIn(noted.facts);
  const look = ({ tag, text, value, attributes, style, width, height }: ElementRow) =>
    JSON.stringify([
      tag,
      text,
      value,
      attributes,
      { ...style, ...(!hasSize && relativeStyles) },
      hasSize && [width, height],
    ]);
  return elements.map(look).join() === noted.elements.map(look).join() ? "untouched" : "changed";
}

/** The browser gives these in pixels that follow from the window's width. */
const relativeStyles = { margin: undefined, "grid-template-columns": undefined };
