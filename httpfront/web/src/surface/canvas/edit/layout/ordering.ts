import { type Column, Columns, type Layered, renumber, type Segment } from "./columns";

/** About this many pairs of columns are compared in all. */
const workBudget = 2e6;
const [fewestRounds, mostRounds] = [4, 40];
const startingHeat = 0.8;

/** What it costs, in crossings, to stand the drawing's whole width from a neighbour. It only breaks ties. */
const distanceCost = 0.5;

/**
 * Reorders the layers, to leave fewer crossings than dagre's sweeps do. This is global sifting with simulated
 * annealing: each column in turn moves to a place with few crossings, at first loosely chosen.
 */
export function reduceCrossings(graph: Layered, seed: number): void {
  const columns = new Columns(graph);
  let state = seed + 1;
  const random = () => {
    state = (state * 48271) % 2147483647;
    return state / 2147483647;
  };
  const rounds = Math.min(Math.max(Math.floor(workBudget / columns.all.length ** 2), fewestRounds), mostRounds);
  const steps = new Float64Array(columns.root.width);
  for (let round = rounds - 1; round >= 0; round--) {
    const heat = (startingHeat * Math.max(round - 2, 0)) / rounds;
    for (const column of columns.all) sift(column, steps.fill(0), () => heat * Math.log(-Math.log(random())));
  }
  columns.save();
}

/** Moves a column to the place in its container that costs least, once `noise` has been added to each. */
function sift(column: Column, steps: Float64Array, noise: () => number): void {
  const { parent } = column;
  if (!parent) return;
  const middle = addSteps(column, steps);
  const siblings = parent.children;
  siblings.splice(siblings.indexOf(column), 1);
  let [best, least, crossings, place] = [0, Infinity, 0, parent.place];
  for (let index = 0; ; index++) {
    const cost = crossings + (distanceCost * Math.abs(place + column.width / 2 - middle)) / steps.length;
    // Noise is too small to matter for a place that is far worse than the best.
    const felt = cost < least + 5 ? cost + noise() : cost;
    if (felt < least) [best, least] = [index, felt];
    const passed = siblings[index];
    if (!passed) break;
    for (let at = passed.place; at < passed.place + passed.width; at++) crossings += steps[at] ?? 0;
    place += passed.width;
  }
  siblings.splice(best, 0, column);
  renumber(parent, parent.place);
}

/**
 * Records how the number of crossings changes as the column passes each place from left to right. Two segments cross if
 * their upper ends are in another order than their lower ends. Returns the mean place of the column's neighbours.
 */
function addSteps({ place, width, segments }: Column, steps: Float64Array): number {
  const moves = (end: Column) => end.place >= place && end.place < place + width;
  /** The order of two ends while the column is at the far left. */
  const order = (a: Column, b: Column) => (moves(a) === moves(b) ? a.place - b.place : moves(a) ? -1 : 1);
  /** The place past which that order is reversed. */
  const turn = (a: Column, b: Column) => (moves(a) === moves(b) ? Infinity : moves(a) ? b.place : a.place);
  const add = (own: Segment, other: Segment) => {
    // A pair of the column's own segments comes up twice.
    const weight = moves(other.upper) || moves(other.lower) ? 0.5 : 1;
    const step = weight * Math.sign(order(own.upper, other.upper) * order(own.lower, other.lower));
    const upper = turn(own.upper, other.upper);
    const lower = turn(own.lower, other.lower);
    const first = Math.min(upper, lower);
    const second = Math.max(upper, lower);
    if (first < Infinity) steps[first] = (steps[first] ?? 0) + step;
    if (second < Infinity) steps[second] = (steps[second] ?? 0) - step;
  };

  let [sum, count] = [0, 0];
  for (const own of segments) {
    for (const other of own.gap) add(own, other);
    if (moves(own.upper) && moves(own.lower)) continue;
    sum += (moves(own.upper) ? own.lower : own.upper).place + 0.5;
    count++;
  }
  return count > 0 ? sum / count : place + width / 2;
}
