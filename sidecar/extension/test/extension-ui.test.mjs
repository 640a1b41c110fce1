import assert from "node:assert/strict";
import { test } from "node:test";
import { startPi } from "./fake-pi.mjs";

const withoutIDs = (questions) => questions.map(({ id, ...rest }) => rest);

/** Starts Pi on a clock that the test moves with `tick`. */
async function startPiWithClock(t) {
  t.mock.timers.enable({ apis: ["setInterval", "Date"] });
  t.mock.method(performance, "now", () => Date.now());
  return { ...(await startPi(t)), tick: (milliseconds) => t.mock.timers.tick(milliseconds) };
}

test("several questions are reported whole, and each takes its own answer from the page", async (t) => {
  const { ui, state, serve, terminal } = await startPi(t);
  const long = "rm -rf build\n".repeat(1000);
  const results = Promise.all([ui.confirm("Run?", long), ui.select("Pick", ["x", "y"]), ui.input("Name", "hint")]);
  const { questions } = state();
  assert.deepEqual(withoutIDs(questions), [
    { kind: "confirm", title: "Run?", message: long },
    { kind: "select", title: "Pick", options: ["x", "y"] },
    { kind: "input", title: "Name", placeholder: "hint" },
  ]);

  await assert.rejects(serve("ui/answer", { id: questions[1].id, value: "z" }), /not one of the question's options/);
  assert.equal(await serve("ui/answer", { id: questions[1].id, value: "y" }), true);
  assert.deepEqual(state().questions, [questions[0], questions[2]]);
  await serve("ui/answer", { id: questions[2].id, value: "" });
  await serve("ui/answer", { id: questions[0].id, confirmed: true });
  assert.deepEqual(await results, [true, "y", ""]);
  assert.deepEqual([terminal.dialogs, state().questions], [[], []]);
});

test("the first answer wins, from either side", async (t) => {
  const { ui, state, serve, terminal } = await startPi(t);
  const first = ui.confirm("First?", "");
  const [{ id }] = state().questions;
  terminal.dialogs[0].close(false);
  assert.equal(await first, false);
  assert.equal(await serve("ui/answer", { id, confirmed: true }), false);

  const second = ui.confirm("Second?", "");
  const answer = (confirmed) => serve("ui/answer", { id: state().questions[0].id, confirmed });
  assert.deepEqual(await Promise.all([answer(false), answer(true)]), [true, false]);
  assert.equal(await second, false);
});

test("the caller's signal and timeout keep working", async (t) => {
  const { ui, state, terminal } = await startPi(t);
  const caller = new AbortController();
  const asked = ui.select("Pick", ["x"], { signal: caller.signal, timeout: 5000 });
  assert.equal(terminal.dialogs[0].opts.timeout, 5000);
  caller.abort();
  assert.equal(await asked, undefined);
  assert.deepEqual([terminal.dialogs, state().questions], [[], []]);

  const late = ui.confirm("Too late?", "", { signal: caller.signal });
  assert.deepEqual([state().questions, await late], [[], false]);
});

test("an abort dismisses the open questions, and approves nothing", async (t) => {
  const pi = await startPi(t);
  const results = Promise.all([pi.ui.confirm("Run?", ""), pi.ui.select("Allow?", ["Yes", "No"])]);
  await pi.serve("session/abort");
  assert.deepEqual([await results, pi.aborts, pi.terminal.dialogs], [[false, undefined], 1, []]);
});

test("a restarted sidecar hears of the open question, and can answer it", async (t) => {
  const pi = await startPi(t);
  const asked = pi.ui.confirm("Run?", "");
  const before = pi.state().questions;
  pi.connect();
  assert.deepEqual(pi.told("session/started")[0].questions, before);
  await pi.serve("ui/answer", { id: before[0].id, confirmed: true });
  assert.equal(await asked, true);
});

test("a question that is too long or not text stays in the terminal", async (t) => {
  const { ui, state, terminal } = await startPi(t);
  void ui.confirm("Run?", "x".repeat(1_000_001));
  void ui.select("Pick", [{ label: "x" }]);
  void ui.confirm("No message");
  assert.equal(terminal.dialogs.length, 3);
  assert.deepEqual(withoutIDs(state().questions), [{ kind: "confirm", title: "No message" }]);
});

for (const [name, options] of Object.entries({
  "if Pi freezes ctx.ui": { prepareUI: Object.freeze },
  "in a worker": { mode: "rpc" },
})) {
  test(`${name}, a dialog works and is only named`, async (t) => {
    const pi = await startPi(t, options);
    const asked = pi.ui.confirm("Run?", "");
    pi.ui.notify("hello");
    await pi.emit("ui_prompt_start", { kind: "confirm", title: "Run?" });
    assert.deepEqual(pi.state().waiting, { kind: "confirm", title: "Run?" });
    assert.deepEqual([pi.state().questions ?? [], pi.told("ui/notify")], [[], []]);
    pi.terminal.dialogs[0].close(true);
    assert.equal(await asked, true);
  });
}

test("widgets and statuses are reported until they are cleared", async (t) => {
  const { ui, state, tick } = await startPiWithClock(t);
  ui.setWidget("todo", ["\x1b[32mdone\x1b[0m", "open"]);
  ui.setWidget("hint", ["below"], { placement: "belowEditor" });
  ui.setStatus("mode", "plan");
  tick(200);
  assert.deepEqual(state().widgets, [
    { key: "todo", lines: ["\x1b[32mdone\x1b[0m", "open"], below: false },
    { key: "hint", lines: ["below"], below: true },
  ]);
  assert.deepEqual(state().statuses, [{ key: "mode", text: "plan" }]);
  ui.setWidget("todo", undefined);
  ui.setStatus("mode", undefined);
  tick(200);
  assert.deepEqual([state().widgets.map(({ key }) => key), state().statuses], [["hint"], []]);
});

test("a spinner is coalesced, and its last frame arrives", async (t) => {
  const { ui, state, told, serve, tick } = await startPiWithClock(t);
  for (let frame = 1; frame <= 100; frame++) {
    ui.setStatus("spinner", `frame ${frame}`);
    tick(10);
    await serve("session/sync");
  }
  tick(400);
  assert.deepEqual(state().statuses, [{ key: "spinner", text: "frame 100" }]);
  assert.ok(told("session/changed").length <= 9, `${told("session/changed").length} reports in a second`);
});

test("widgets and statuses are bounded", async (t) => {
  const { ui, state, tick } = await startPiWithClock(t);
  for (let key = 0; key < 100; key++) {
    ui.setWidget(key, Array(100).fill("x".repeat(5000)));
    ui.setStatus(key, key + 1);
  }
  tick(200);
  const { widgets, statuses } = state();
  assert.deepEqual([widgets.length, widgets[0].lines.length, widgets[0].lines[0].length], [16, 40, 2000]);
  assert.deepEqual([statuses.length, statuses[0]], [32, { key: "0", text: "1" }]);
});

test("a component is reported as Pi draws it, and is never rendered for the page", async (t) => {
  const { ui, state, terminal, tick } = await startPiWithClock(t);
  let renders = 0;
  const component = { render: (width) => [`render ${++renders}`.padEnd(width)] };
  for (const turn of [1, 2]) {
    ui.setWidget("live", () => component);
    assert.deepEqual(terminal.widgets.get("live").render(10), [`render ${turn}  `]);
    tick(200);
    assert.deepEqual(state().widgets[0].lines, [`render ${turn}`]);
  }
  assert.equal(renders, 2);
});

test("notices and editor text are relayed, even from before the sidecar was up", async (t) => {
  const pi = await startPi(t, { connect: false });
  pi.ui.notify("early");
  pi.connect();
  pi.ui.notify("late", "error");
  pi.ui.setEditorText("draft");
  assert.deepEqual(pi.told("ui/notify"), [
    { sessionId: "s1", level: "info", message: "early" },
    { sessionId: "s1", level: "error", message: "late" },
  ]);
  assert.deepEqual(pi.told("ui/editor-text"), [{ sessionId: "s1", text: "draft" }]);
  assert.deepEqual(pi.terminal.shown.at(-1), ["setEditorText", "draft"]);
  pi.connect();
  assert.deepEqual(pi.told("ui/notify"), []);
});

test("what Easel itself shows is not relayed, least of all the link with its secret", async (t) => {
  const pi = await startPiWithClock(t);
  await pi.command("easel", "link");
  await pi.serve("session/warn", { message: "careful" });
  pi.tick(200);
  assert.match(JSON.stringify(pi.terminal.shown), /setStatus.*the-secret.*careful/);
  assert.deepEqual([pi.told("ui/notify"), pi.state().statuses], [[], []]);
});
