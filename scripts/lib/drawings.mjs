// Measures a saved drawing as a reader sees it. It shares no code with the canvas, whose work it judges.

const pairs = (items) => items.flatMap((a, i) => items.slice(i + 1).map((b) => [a, b]));
const shrunk = ({ x, y, width, height }, by) => ({
  x: x + by,
  y: y + by,
  width: width - 2 * by,
  height: height - 2 * by,
});
const overlap = (a, b) => a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
const has = (box, [x, y]) => x >= box.x && x <= box.x + box.width && y >= box.y && y <= box.y + box.height;

export const holds = (outer, inner) => {
  const { x, y, width, height } = shrunk(inner, Math.min(inner.width, inner.height) / 10);
  return (
    outer.width * outer.height > inner.width * inner.height && has(outer, [x, y]) && has(outer, [x + width, y + height])
  );
};

/** An arrow as drawn: straight segments, or with `roundness` a Catmull-Rom curve, in steps of about 6 units. */
function lineOf({ x, y, points, roundness }) {
  const at = (i) => points[Math.min(Math.max(i, 0), points.length - 1)];
  const line = points.slice(1).flatMap((_, i) => {
    const steps = Math.ceil(Math.hypot(at(i + 1)[0] - at(i)[0], at(i + 1)[1] - at(i)[1]) / 6) || 1;
    return Array.from({ length: steps }, (_, step) =>
      [0, 1].map((axis) => {
        const [t, a, b, c, d] = [step / steps, ...[-1, 0, 1, 2].map((k) => at(i + k)[axis])];
        if (!roundness) return b + (c - b) * t;
        return b + (t * (c - a + t * (2 * a - 5 * b + 4 * c - d + t * (3 * (b - c) + d - a)))) / 2;
      }),
    );
  });
  return [...line, points.at(-1)].map((point) => [x + point[0], y + point[1]]);
}

/** How often two arrows cross, counted on a grid so that only segments near each other are compared. */
function crossingsOf(lines) {
  const side = (p, q, r) => (q[0] - p[0]) * (r[1] - p[1]) > (q[1] - p[1]) * (r[0] - p[0]);
  const cellOf = ([x, y], dx = 0, dy = 0) => `${Math.floor(x / 30) + dx} ${Math.floor(y / 30) + dy}`;
  const segments = lines.flatMap((line, arrow) => line.slice(1).map((to, i) => ({ arrow, from: line[i], to })));
  const grid = Map.groupBy(segments, ({ from }) => cellOf(from));
  const places = new Set();
  for (const a of segments) {
    const near = [-1, 0, 1].flatMap((dx) => [-1, 0, 1].flatMap((dy) => grid.get(cellOf(a.from, dx, dy)) ?? []));
    for (const b of near.filter(({ arrow }) => arrow > a.arrow)) {
      const cuts = (p, q) => side(p.from, p.to, q.from) !== side(p.from, p.to, q.to);
      if (cuts(a, b) && cuts(b, a)) places.add(`${a.arrow} ${b.arrow} ${cellOf(a.from)}`);
    }
  }
  return places.size;
}

/** The `overlaps` of boxes and labels and the arrows that run `through` a box, as ids, and the count of `crossings`. */
export function flawsOf(elements) {
  const live = elements.filter(({ isDeleted }) => !isDeleted);
  const byId = new Map(live.map((element) => [element.id, element]));
  const arrows = live.filter(({ type }) => type === "arrow");
  const labels = live.filter(({ containerId }) => byId.get(containerId)?.type === "arrow");
  const solids = live.filter(({ points, containerId }) => !points && !containerId);
  const boxes = solids.filter((box) => !solids.some((inner) => inner.type !== "text" && holds(box, inner)));
  const titles = live.filter(({ containerId }) => solids.includes(byId.get(containerId)));
  const isGrouped = (a, b) => a.groupIds?.some((id) => b.groupIds?.includes(id));
  const isOver = (a, b) => overlap(shrunk(a, 1), shrunk(b, 1));

  const overlaps = [
    ...pairs(solids).filter(([a, b]) => isOver(a, b) && !holds(a, b) && !holds(b, a) && !isGrouped(a, b)),
    ...pairs([...labels, ...titles]).filter(([a, b]) => isOver(a, b)),
    ...labels.flatMap((label) => boxes.filter((box) => isOver(label, box)).map((box) => [label, box])),
  ];
  const lines = arrows.map(lineOf);
  const through = arrows.flatMap((arrow, i) => {
    const ends = [arrow.startBinding, arrow.endBinding].flatMap((end) => byId.get(end?.elementId) ?? []);
    const isOwn = (box) =>
      ends.some((end) => end === box || holds(end, box) || holds(box, end) || isGrouped(end, box)) ||
      [lines[i][0], lines[i].at(-1)].some((tip) => has(box, tip));
    const isHit = (box) => box.type !== "text" && lines[i].some((point) => has(shrunk(box, 2), point));
    return boxes.filter((box) => isHit(box) && !isOwn(box)).map((box) => [arrow, box]);
  });
  const named = (list) => list.map((pair) => pair.map(({ id, containerId }) => containerId ?? id).join(" and "));
  return { overlaps: named(overlaps), through: named(through), crossings: crossingsOf(lines) };
}
