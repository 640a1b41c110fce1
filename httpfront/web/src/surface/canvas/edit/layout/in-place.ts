import { lineOf } from "../../scene/element";
import { countCrossings } from "../../scene/geometry";
import { routeArrows, setBends } from "../arrows";
import type { Call } from "../call";
import { isConnector } from "../nesting";
import { isMove } from "../transaction";
import { carryConnectors, carryLooseEnds, countStranded } from "./carry";
import { type Damage, damageOf } from "./drawbacks";
import { Flaws } from "./flaws";
import { type Graph, graphOf } from "./graph";
import { planLineUps } from "./line-up";
import { separate } from "./separate";

/** One step can make room for another, so they are repeated until none moves anything, at most this often. */
const maxRounds = 6;

/** If a step's edits are worse together, they are tried one by one, unless there are more than this. Each try takes time. */
const maxSingleTries = 16;

type Edit = (trial: Call) => void;

/** Each step plans its edits for the graph as it stands. */
const steps: ((graph: Graph) => Edit[])[] = [
  (graph) => [(trial) => separate(trial, graph)],
  (graph) => planLineUps(graph, 1),
  (graph) => planLineUps(graph, 0),
  (graph) => [(trial) => rerouteBlocked(trial, graph)],
];

/** Tidies these elements without changing what stands beside what. An edit that would add a flaw is left out. */
export function tidyInPlace(call: Call, ids: readonly string[]): void {
  let flaws = new Flaws(graphOf(call, call.subjectsOf(ids)));
  let damage: Damage | undefined;

  function applyIfNoWorse(edits: readonly Edit[]): boolean {
    if (edits.length === 0) return false;
    const trial = call.trial();
    for (const edit of edits) edit(trial);
    if (!trial.edits().some(isMove)) return false;
    carryConnectors(call, trial);
    carryLooseEnds(call, trial);
    routeArrows(trial);
    damage ??= flaws.countDamage(call);
    const damageAfter = flaws.countDamage(trial);
    if (isWorse(damage, damageAfter) || countStranded(call, trial) > 0) return false;
    call.adopt(trial);
    flaws = new Flaws(graphOf(call, call.subjectsOf(ids)));
    damage = damageAfter;
    return true;
  }

  let idle = 0;
  for (let turn = 0; turn < maxRounds * steps.length && idle < steps.length; turn++) {
    const edits = steps[turn % steps.length]?.(flaws.graph) ?? [];
    let isApplied = applyIfNoWorse(edits);
    if (!isApplied && edits.length > 1 && edits.length <= maxSingleTries) {
      isApplied = edits.map((edit) => applyIfNoWorse([edit])).includes(true);
    }
    idle = isApplied ? 0 : idle + 1;
  }
}

/** A graver flaw may be traded for a lesser one, but never the reverse. */
function isWorse(before: Damage, after: Damage): boolean {
  const rise = after.overlaps - before.overlaps || after.through - before.through || after.crossings - before.crossings;
  return rise > 0 || damageOf(after) > damageOf(before);
}

/** Leads the arrows that run through a box around it, where that crosses no further arrow and leaves the label clear. */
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
    const isClear = !flaws.runsThroughBox(trial, routed) && !flaws.isCramped(trial, routed);
    if (isClear && crossings() <= before) lines.set(arrow.id, lineOf(routed));
    else for (const element of label ? [arrow, label] : [arrow]) trial.patch(element.id, element);
  }
}
