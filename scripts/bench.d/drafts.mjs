// What a draft's notes cost on the host and in the page: 200 small ones against 200 of 14 MB together.
import { World } from "../e2e/harness/world.mjs";
import { figure, median, printTable, verdict } from "./lib/report.mjs";

const NOTES = 200;
const ROUNDS = 41;

const notesOf = (bytes) =>
  Array.from({ length: NOTES }, (_, n) => ({
    id: `note-${n}`,
    comment: `comment ${n}`,
    source: "text",
    resource: { path: "a.txt", display: `a.txt:${n}` },
    snapshot: true,
    elements: [{ id: `L${n}`, type: "lines", text: "x".repeat(bytes) }],
  }));

async function timed(work) {
  const times = [];
  while (times.length < ROUNDS) {
    const started = performance.now();
    await work(times.length);
    times.push(performance.now() - started);
  }
  return median(times);
}

async function onHost(easel, session, notes) {
  const path = `/api/easel/session/${session}/draft`;
  let revision = 0;
  async function save(fields) {
    ({ revision } = await easel.api("PUT", path, { text: "typed", revision, ...fields }));
  }
  await save({ notes });
  const others = notes.slice(1).map(({ id }) => ({ id }));
  return {
    "Saving the text": await timed((n) => save({ text: `typed ${n}` })),
    "Saving a note's comment": await timed((n) => save({ notes: [{ id: notes[0].id, comment: `${n}` }, ...others] })),
    "Another tab's catching up": await timed(() => easel.get(`${path}?since=${revision - 1}`)),
  };
}

async function inPage(easel, session) {
  const page = await easel.page({ session });
  const comment = page.getByRole("textbox", { name: `Comment of note ${NOTES}` });
  await comment.focus();
  const key = await timed(() => page.keyboard.press("x"));
  await page.context().close();
  return { "A key in a note's comment, in the page": key };
}

const world = await World.create();
try {
  const easel = await world.serve();
  async function measure(bytes) {
    const { id } = await easel.post("/session");
    return { ...(await onHost(easel, id, notesOf(bytes))), ...(await inPage(easel, id)) };
  }
  const [small, large] = [await measure(10), await measure(70_000)];
  printTable(
    ["Work", "200 small notes", "200 notes of 14 MB", "Target"],
    Object.entries(small).map(([work, time]) => [
      work,
      `${figure(time)} ms`,
      `${figure(large[work])} ms`,
      verdict("At most 1.5×", large[work] <= 1.5 * time),
    ]),
  );
} finally {
  await world.close();
}
