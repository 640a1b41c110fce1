// How long a prompt takes from the page's request to the model: a new session's first, and its second.
// The scripted model runs in this process, so there is one clock.
import { setTimeout as sleep } from "node:timers/promises";
import { World } from "../e2e/harness/world.mjs";
import { figure, median, printTable, verdict } from "./lib/report.mjs";

const SESSIONS = 7;
/** About how long a short prompt takes to type. */
const TYPING_MS = 3000;

const world = await World.create();
try {
  const easel = await world.serve();

  async function timeToModel(session) {
    const { arrivals } = world.model;
    const known = arrivals.length;
    await sleep(TYPING_MS);
    const sent = performance.now();
    await easel.ask("hello", { session });
    return arrivals[known] - sent;
  }

  /** The medians for the first and the second prompt of new sessions. */
  async function measure(warm) {
    const [firsts, seconds] = [[], []];
    for (let round = 0; round < SESSIONS; round++) {
      const { id } = await easel.post("/session");
      // As in the page, typing starts with this request and does not wait for its answer.
      const warming = warm && easel.post(`/api/easel/session/${id}/warm`);
      firsts.push(await timeToModel(id));
      seconds.push(await timeToModel(id));
      await warming;
      await easel.api("DELETE", `/session/${id}`);
    }
    return [median(firsts), median(seconds)];
  }

  const row = (name, [first, second], target = "") => [
    name,
    `${figure(first)} ms`,
    `${figure(second)} ms`,
    `${figure(first / second)}×`,
    target,
  ];
  const [cold, warm] = [await measure(false), await measure(true)];
  printTable(
    ["Pi is started", "First prompt", "Second prompt", "Ratio", "Target"],
    [row("By the prompt", cold), row("While the user types", warm, verdict("At most 3×", warm[0] <= 3 * warm[1]))],
  );
} finally {
  await world.close();
}
