/** What can be wrong with an arrangement: what one case of it costs, and how the model is told that there are more. */
const kinds = {
  stranded: { cost: 5, words: "leave arrows pointing at nothing" },
  parted: { cost: 1.5, words: "take boxes or texts away from their neighbours" },
  mixed: { cost: 0.6, words: "mix up the rows and columns" },
  overlaps: { cost: 2, words: "make boxes or labels overlap" },
  through: { cost: 2, words: "run more arrows through boxes" },
  crossings: { cost: 1, words: "make more arrows cross" },
  detours: { cost: 1, words: "send more arrows around boxes" },
  offCourse: { cost: 1, words: "turn arrows against the flow" },
  length: { cost: 1 / 600, words: "make the arrows longer" },
  askew: { cost: 0.4, words: "put boxes out of line" },
};

export type Drawback = keyof typeof kinds;

/** How many cases there are of each. */
export type Counts = Partial<Record<Drawback, number>>;

const drawbacks = Object.keys(kinds) as Drawback[];

export const costOf = (counts: Counts) =>
  drawbacks.reduce((sum, drawback) => sum + (counts[drawback] ?? 0) * kinds[drawback].cost, 0);

/** The drawbacks that make a drawing hard to read. */
export type Damage = Record<"overlaps" | "through" | "crossings", number>;

export const damageOf = ({ overlaps, through, crossings }: Counts) => costOf({ overlaps, through, crossings });

/** The two ways in which `after` is most clearly worse. */
export function mainDrawbacks(before: Counts, after: Counts): Drawback[] {
  const rise = (drawback: Drawback) => ((after[drawback] ?? 0) - (before[drawback] ?? 0)) * kinds[drawback].cost;
  const risen = drawbacks.filter((drawback) => rise(drawback) >= 0.5);
  return risen.sort((a, b) => rise(b) - rise(a)).slice(0, 2);
}

export const inWords = (list: readonly Drawback[]) => list.map((drawback) => kinds[drawback].words).join(", and ");
