import { routeArrows } from "../arrows";
import type { Call } from "../call";
import { withContents } from "../nesting";
import { flag, names, read } from "../payload";
import { isMove } from "../transaction";
import { Arrangement, settledNodes } from "./arrangement";
import { carryLooseEnds, countStranded } from "./carry";
import { type Direction, directionOf, flowOf } from "./direction";
import { costOf, type Drawback, inWords, mainDrawbacks } from "./drawbacks";
import { Flaws } from "./flaws";
import { bodyOf, type Graph, graphOf, leavesOf } from "./graph";
import { tidyInPlace } from "./in-place";
import { layOutInLayers } from "./layered";
import { bindLooseArrows, bindLooseLabels } from "./loose";
import { withNeighbours } from "./neighbours";
import { placeUnplaced } from "./unplaced";

/** Dagre's time grows faster than the graph, and the page waits for it. */
const [maxNodes, maxEdges] = [400, 600];

/** Layers must be better by this cost, so that a drawing is not rearranged for nothing. */
const leastGain = 0.5;

/** Each box that the call has added lowers that bar by this cost, since nobody is used to its place yet. */
const allowancePerNewBox = 1;

/**
 * Arranges the drawing, or some of its elements. It tries layers along the arrows, and takes them if they gain more than
 * the present arrangement is worth. Otherwise it tidies that in place.
 */
export function layout(call: Call, payload: Record<string, unknown>): void {
  const fields = read(payload, { ids: names, direction: directionOf, force: flag });
  const named = fields.ids?.flatMap((id) => call.unit(id));
  const ids = (named ? withContents(call, named) : call.subjects()).map(({ id }) => id);
  bindLooseArrows(call, call.subjectsOf(ids));
  const graph = graphOf(call, call.subjectsOf(ids));
  if (graph.nodes.length > maxNodes || graph.edges.length > maxEdges) {
    throw new Error(`layout takes at most ${maxNodes} boxes and ${maxEdges} arrows; name a part of the drawing in ids`);
  }
  const locked = graph.nodes.flatMap(({ elements }) => elements.filter((each) => each.locked).map(({ id }) => id));
  if (locked.length > 0)
    call.remarks.push(`Left in place, with what they belong to, since locked: ${locked.join(", ")}.`);

  const flow = presentFlow(call, graph);
  const direction = fields.direction ?? flow ?? "down";
  const layered = inLayers(call, ids, direction);
  const isArranged = settledNodes(call, graph).length >= Math.min(2, leavesOf(graph).length);
  if (fields.force || !isArranged) {
    finish(call, layered, ids);
    return;
  }

  const kept = call.trial();
  placeUnplaced(kept, graph, call.unplaced, direction);
  routeArrows(kept);
  const flaws = new Flaws(graph);
  const isTurned = fields.direction !== undefined && direction !== flow;
  const before = flaws.count(kept, fields.direction);
  const after = {
    ...flaws.count(layered, fields.direction),
    ...new Arrangement(call, graph, call.subjectsOf(ids)).lostIn(layered, isTurned),
    stranded: countStranded(call, layered),
  };
  const added = graph.nodes.filter((node) => call.created.includes(bodyOf(node).id));
  const gain = costOf(before) - costOf(after) + allowancePerNewBox * added.length;
  if (gain >= leastGain && layered.edits().some(isMove)) {
    finish(call, layered, ids);
    return;
  }

  tidyInPlace(kept, ids);
  call.adopt(kept);
  call.drawbacks = mainDrawbacks(before, after);
  call.remarks.push(explainKeeping(kept, call.drawbacks, direction));
}

/** The way that the drawing flows. Boxes that were given no position stand in rows, which can only mean "right". */
function presentFlow(call: Call, { edges }: Graph): Direction | undefined {
  const placed = edges.filter(({ from, to }) => [from, to].every((node) => !call.unplaced.has(bodyOf(node).id)));
  if (placed.length > 0) return flowOf(placed);
  return flowOf(edges) === "right" ? "right" : undefined;
}

function inLayers(call: Call, ids: readonly string[], direction: Direction): Call {
  const trial = call.trial();
  bindLooseLabels(trial, trial.subjectsOf(ids));
  const whole = graphOf(trial, trial.subjectsOf(ids));
  const { graph, apart } = withNeighbours(whole, settledNodes(call, whole), direction);
  layOutInLayers(trial, graph, direction, apart);
  carryLooseEnds(call, trial);
  routeArrows(trial);
  return trial;
}

/** The layers get the same last touches as any drawing, so that a second layout finds nothing to do. */
function finish(call: Call, layered: Call, ids: readonly string[]): void {
  tidyInPlace(layered, ids);
  call.adopt(layered);
  for (const id of ids) call.unplaced.delete(id);
}

function explainKeeping(kept: Call, drawbacks: readonly Drawback[], direction: Direction): string {
  const done = kept.edits().some(isMove) ? "Tidied in place, keeping the arrangement." : "Nothing was moved.";
  const reason = drawbacks.length > 0 ? inWords(drawbacks) : "be no better";
  const wayOut = "If the user wants the arrangement discarded, pass force:true.";
  return `${done} A layout flowing ${direction} was not applied, since it would ${reason}. ${wayOut}`;
}
