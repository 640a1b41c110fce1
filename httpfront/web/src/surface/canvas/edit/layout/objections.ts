import type { Call } from "../call";
import { usualGap } from "../push";
import { isMove } from "../transaction";
import { Arrangement } from "./arrangement";
import { countStranded, displacement } from "./carry";
import { type Direction, isLevel } from "./direction";
import { costOf, type Drawback, damageOf, mainDrawbacks } from "./drawbacks";
import { Flaws } from "./flaws";
import { bodyOf, graphOf, joinedNodes, leavesOf } from "./graph";
import { tryLayers } from "./layered";

/** Layers must be better by this cost, so that a drawing is not rearranged for nothing. */
const leastGain = 0.5;

/** Rows are not given up for layers whose arrows are longer by more than this factor. */
const maxStretch = 2;

/** The two ways to arrange a drawing, between which a layout chooses. */
export interface Choice {
  call: Call;
  /** The drawing tidied in place. */
  kept: Call;
  /** A trial that has put `kept` in layers. */
  layered: Call;
  ids: readonly string[];
  flow: Direction | undefined;
  /** The direction that the operation names. */
  asked: Direction | undefined;
}

/** Undefined if the layers should be taken. Otherwise how they are worse, which is empty if they are merely no better. */
export function objectionsToLayers(choice: Choice): Drawback[] | undefined {
  const { kept, layered, ids, flow, asked } = choice;
  if (!layered.edits().some(isMove)) return [];
  const graph = graphOf(kept, kept.subjectsOf(ids));
  const arrangement = new Arrangement(kept, graph, kept.subjectsOf(ids));
  const isTurned = asked !== undefined && asked !== flow;
  const lost = { ...arrangement.lostIn(layered, isTurned), stranded: countStranded(kept, layered) };
  const flaws = new Flaws(graph);
  const [before, after] = [flaws.count(kept, asked), { ...flaws.count(layered, asked), ...lost }];

  const isHarmless = lost.parted === 0 && lost.stranded === 0 && damageOf(after) <= damageOf(before);
  const isChangeWanted = isTurned || choice.call.edits().length > 0;
  if (isHarmless && isChangeWanted && wasLaidOut(choice)) return undefined;

  // No gain makes up for these.
  if (lost.stranded > 0) return ["stranded"];
  if (lost.mixed > 0 && arrangement.hasHeadings) return ["mixed"];
  const fairLength = Math.max(before.length ?? 0, usualGap.down * graph.edges.length);
  if (lost.mixed > 0 && (after.length ?? 0) > maxStretch * fairLength) return ["mixed", "length"];

  return costOf(before) - costOf(after) >= leastGain ? undefined : mainDrawbacks(before, after);
}

/**
 * Whether an earlier layout had arranged the drawing before this call, so that its rows are nobody's work. Such a drawing
 * had each box exactly in the layer that a layout gives it. The order within a layer varies, and tells nothing.
 */
function wasLaidOut({ call, ids, flow = "down" }: Choice): boolean {
  const start = call.atStart();
  const known = ids.filter((id) => start.find(id));
  const graph = graphOf(start, start.subjectsOf(known));
  const bodies = leavesOf(graph).map(bodyOf);
  // A layout leaves boxes without arrows where they are, so those prove nothing.
  if (joinedNodes(graph).size <= bodies.length / 2) return false;
  const again = tryLayers(start, known, flow);
  const alongFlow = isLevel(flow) ? 0 : 1;
  return bodies.every(({ id }) => Math.abs(displacement(start, again, id)[alongFlow]) <= 1);
}
