import { countCrossings } from "../../scene/geometry";
import { routeArrows, setBends } from "../arrows";
import type { Call } from "../call";
import { isConnector } from "../nesting";
import { isMove } from "../transaction";
import { carryConnectors, carryLooseEnds, countStranded } from "./carry";
import { costOf } from "./drawbacks";
import { Flaws, lineOf } from "./flaws";
import { type Graph, graphOf } from "./graph";
import { lineUp } from "./line-up";
import { separate } from "./separate";

/** One step can make room for another, so they are repeated until none moves anything, at most this often. */
const maxRounds = 6;

type Step = (trial: Call, graph: Graph, before: Call) => void;

const liningUp =
  (axis: 0 | 1): Step =>
  (trial, graph, before) => {
    lineUp(trial, graph, axis);
    carryConnectors(before, trial);
  };

const steps: Step[] = [separate, liningUp(1), liningUp(0), rerouteBlocked];

/** Tidies these elements without changing what stands beside what. A step that would add a flaw is left out. */
export function tidyInPlace(call: Call, ids: readonly string[]): void {
  let flaws = new Flaws(graphOf(call, call.subjectsOf(ids)));
  let idle = 0;
  for (let turn = 0; turn < maxRounds * steps.length && idle < steps.length; turn++) {
    const trial = call.trial();
    steps[turn % steps.length]?.(trial, flaws.graph, call);
    carryLooseEnds(call, trial);
    routeArrows(trial);
    const isBetter =
      trial.edits().some(isMove) && damageIn(trial, flaws) <= damageIn(call, flaws) && countStranded(call, trial) === 0;
    idle = isBetter ? 0 : idle + 1;
    if (!isBetter) continue;
    call.adopt(trial);
    flaws = new Flaws(graphOf(call, call.subjectsOf(ids)));
  }
}

function damageIn(call: Call, flaws: Flaws): number {
  const { overlaps, through, crossings } = flaws.count(call);
  return costOf({ overlaps, through, crossings });
}

/** Leads the arrows that run through a box around it, where that crosses no further arrow. */
function rerouteBlocked(trial: Call, graph: Graph): void {
  const flaws = new Flaws(graph);
  const arrows = flaws.arrows(trial);
  const lines = new Map(arrows.map((arrow) => [arrow.id, lineOf(arrow)]));
  for (const arrow of arrows.filter((each) => isConnector(each) && !each.locked && flaws.runsThroughBox(trial, each))) {
    const label = trial.labelOf(arrow.id);
    const crossings = (line = lineOf(trial.get(arrow.id))) =>
      [...lines].reduce((sum, [id, other]) => sum + (id === arrow.id ? 0 : countCrossings(line, other)), 0);
    const before = crossings();
    setBends(trial, arrow.id);
    routeArrows(trial);
    const routed = trial.get(arrow.id);
    if (!flaws.runsThroughBox(trial, routed) && crossings() <= before) lines.set(arrow.id, lineOf(routed));
    else for (const element of label ? [arrow, label] : [arrow]) trial.patch(element.id, element);
  }
}
