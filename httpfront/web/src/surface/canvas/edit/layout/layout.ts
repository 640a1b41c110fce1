import { routeArrows } from "../arrows";
import type { Call } from "../call";
import { withContents } from "../nesting";
import { flag, names, read } from "../payload";
import { isMove } from "../transaction";
import { settledNodes } from "./arrangement";
import { type Direction, directionOf, flowOf } from "./direction";
import { type Drawback, inWords } from "./drawbacks";
import { bodyOf, type Graph, graphOf, leavesOf } from "./graph";
import { tidyInPlace } from "./in-place";
import { tryLayers } from "./layered";
import { bindLooseArrows } from "./loose";
import { objectionsToLayers } from "./objections";
import { placeUnplaced } from "./unplaced";

/** Dagre's time grows faster than the graph, and the page waits for it. */
const [maxNodes, maxEdges] = [400, 600];

/**
 * Arranges the drawing, or some of its elements. It tidies them in place, and then tries layers along the arrows. The
 * layers are taken if they gain more than the present arrangement is worth; otherwise the result says why not.
 */
export function layout(call: Call, payload: Record<string, unknown>): void {
  const fields = read(payload, { ids: names, direction: directionOf, force: flag });
  const named = fields.ids?.flatMap((id) => call.unit(id));
  const ids = (named ? withContents(call, named) : call.subjects()).map(({ id }) => id);
  const trial = call.trial();
  bindLooseArrows(trial, trial.subjectsOf(ids));
  const graph = graphOf(trial, trial.subjectsOf(ids));
  if (graph.nodes.length > maxNodes || graph.edges.length > maxEdges) {
    throw new Error(`layout takes at most ${maxNodes} boxes and ${maxEdges} arrows; name a part of the drawing in ids`);
  }
  const locked = graph.nodes.flatMap(({ elements }) => elements.filter((each) => each.locked).map(({ id }) => id));
  if (locked.length > 0)
    call.remarks.push(`Left in place, with what they belong to, since locked: ${locked.join(", ")}.`);

  const flow = presentFlow(trial, graph);
  const direction = fields.direction ?? flow ?? "down";
  const mayKeep = !fields.force && settledNodes(trial, graph).length >= Math.min(2, leavesOf(graph).length);
  if (mayKeep) {
    placeUnplaced(trial, graph, direction);
    routeArrows(trial);
    tidyInPlace(trial, ids);
  }
  // Layers start from the tidied drawing and get the same last touches, so that a second layout finds nothing to do.
  const layered = tryLayers(trial, ids, direction);
  tidyInPlace(layered, ids);
  const drawbacks = mayKeep
    ? objectionsToLayers({ call, kept: trial, layered, ids, flow, asked: fields.direction })
    : undefined;
  if (!drawbacks) trial.adopt(layered);

  const isMoved = trial.edits().some(isMove);
  if (isMoved || !drawbacks) call.adopt(trial);
  for (const id of ids) call.unplaced.delete(id);
  call.drawbacks = drawbacks;
  if (drawbacks) call.remarks.push(explainKeeping(isMoved, drawbacks, direction));
}

/** The way that the drawing flows. Boxes that were given no position stand in rows, which can only mean "right". */
function presentFlow(call: Call, { edges }: Graph): Direction | undefined {
  const placed = edges.filter(({ from, to }) => [from, to].every((node) => !call.unplaced.has(bodyOf(node).id)));
  if (placed.length > 0) return flowOf(placed);
  return flowOf(edges) === "right" ? "right" : undefined;
}

function explainKeeping(isMoved: boolean, drawbacks: readonly Drawback[], direction: Direction): string {
  const done = isMoved ? "Tidied in place, keeping the arrangement." : "Nothing was moved.";
  const reason = drawbacks.length > 0 ? inWords(drawbacks) : "be no better";
  const wayOut = "If the user wants the arrangement discarded, pass force:true.";
  return `${done} A layout flowing ${direction} was not applied, since it would ${reason}. ${wayOut}`;
}
