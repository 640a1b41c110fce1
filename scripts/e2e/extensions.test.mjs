// Other extensions' dialogs, widgets and notices, from the real Pi to the page and back.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { asked, chatIn, storeSession } from "./harness/chat.mjs";
import { outlastAnIdleWorker } from "./harness/workers.mjs";
import { alive, tool, until, World } from "./harness/world.mjs";

const gate = `export default (pi) => {
  pi.on("tool_call", async ({ input }, { ui }) => {
    const choice = await ui.select("Risky command:\\n\\n\\x1b[31m" + input.command + "\\x1b[0m\\n\\nAllow?", ["Allow", "Block"]);
    if (choice !== "Allow") return { block: true, reason: "Blocked by the gate" };
  });
  pi.registerCommand("both", { handler: async (_, { ui }) => {
    const answers = await Promise.all([ui.confirm("Sure?", "Really"), ui.input("Name")]);
    answers.push(await ui.confirm("Quick", "?", { timeout: 1000 }));
    ui.notify("answers " + JSON.stringify(answers));
  } });
  pi.registerCommand("each", { handler: async (_, { ui }) => {
    const answers = [await ui.confirm("Sure?", "First line\\nSecond line"), await ui.input("Name", "a hint"), await ui.editor("Release notes", "old")];
    answers.push(await ui.custom((_tui, _theme, _keys, done) => ({ render: () => ["a game"], invalidate() {}, handleInput: done })));
    ui.notify("answers " + JSON.stringify(answers));
  } });
}`;

const card = (page, name) => page.getByRole("dialog", { name });
const gone = (locator) => locator.waitFor({ state: "detached" });
const closedIn = (pi, text) => until(() => !pi.screen().includes(text), `"${text}" to leave the terminal`);

test("a terminal's permission gate is answered from the page or the terminal, and Stop ends it", async (t) => {
  const world = await World.for(t, { agentFiles: { "extensions/gate.js": gate } });
  const pi = await world.terminal();
  const { page, send, button, reply } = chatIn(await pi.page());
  const question = card(page, "Risky command");
  const ran = (file) => existsSync(join(world.project, file));
  const askToTouch = async (file, command = `touch ${file}`) => {
    await send(`${tool("bash", { command })} [[say after ${file}]]`);
    await question.getByText(`touch ${file}`).waitFor();
    await pi.sees("Allow?");
  };

  const long = `${"true # a line of a long script\n".repeat(40)}touch page`;
  await askToTouch("page", long);
  assert.equal(await question.getByRole("heading").textContent(), `Risky command:\n\n${long}\n\nAllow?`);
  const [listed] = await pi.get("/question");
  assert.equal(listed.questions[0].question, `Risky command:\n\n\x1b[31m${long}\x1b[0m\n\nAllow?`);
  const more = question.getByText("Scroll to read the rest");
  await more.waitFor();
  await question.getByRole("heading").locator("..").press("End");
  await gone(more);
  await button("Allow", question).click();
  await reply("after page").waitFor();
  await closedIn(pi, "→ Allow");

  await askToTouch("terminal");
  const [{ id }] = await pi.get("/question");
  pi.keys("Down", "Enter");
  await gone(question);
  await assert.rejects(pi.post(`/question/${id}/reply`, { answers: [["Allow"]] }), { status: 404 });
  await reply("after terminal").waitFor();

  await askToTouch("stop");
  await button("Stop").click();
  await gone(question);
  await pi.idle();
  await closedIn(pi, "→ Allow");

  await askToTouch("abort");
  await pi.post(`/session/${pi.sessionId}/abort`);
  await gone(question);
  await pi.idle();
  await closedIn(pi, "→ Allow");
  assert.deepEqual(["page", "terminal", "stop", "abort"].filter(ran), ["page"]);

  await send("/both");
  await card(page, "Sure?").getByText("1 more waiting").waitFor();
  await button("Yes").click();
  await card(page, "Name").getByRole("textbox").fill("Ada");
  await button("Submit").click();
  await page.getByText('answers [true,"Ada",false]').waitFor();
  await gone(page.getByRole("dialog"));
  assert.deepEqual(world.pageErrors, []);
});

test("each kind of dialog closes in the page when the terminal answers it", async (t) => {
  const world = await World.for(t, { agentFiles: { "extensions/gate.js": gate } });
  const pi = await world.terminal();
  const { page, send } = chatIn(await pi.page());

  await send("/each");
  await card(page, "Sure?").getByText("First line Second line").waitFor();
  await page.reload();
  await card(page, "Sure?").waitFor();
  pi.keys("Enter");
  await gone(card(page, "Sure?"));
  await card(page, "Name").getByPlaceholder("a hint").fill("from the page");
  pi.keys("Ada", "Enter");
  await gone(card(page, "Name"));

  await card(page, "Release notes").waitFor();
  pi.keys("er", "Enter");
  await pi.sees("a game");
  await gone(card(page, "Release notes"));
  await page.getByRole("application").getByText("a game").waitFor();
  pi.keys("q");
  await page.getByText('answers [true,"Ada","older","q"]').waitFor();
  await gone(page.getByRole("dialog"));
  assert.deepEqual(world.pageErrors, []);
});

test("a worker's permission gate is answered in the page, and Stop ends it", async (t) => {
  const world = await World.for(t, { agentFiles: { "extensions/gate.js": gate } });
  const easel = await world.serve();
  const { id: session } = await easel.post("/session", { directory: world.project });
  const { page, send, button, reply } = chatIn(await easel.page({ session }));
  const question = card(page, "Risky command");

  await send(tool("bash", { command: "touch stop" }));
  await question.waitFor();
  await button("Stop").click();
  await gone(question);
  await easel.idle(session);

  await send(`${tool("bash", { command: "touch page" })} [[say allowed]]`);
  await button("Allow", question).click();
  await reply("allowed").waitFor();
  assert.deepEqual(
    ["stop", "page"].filter((file) => existsSync(join(world.project, file))),
    ["page"],
  );
});

test("what is typed into a question outlasts a switch of sessions and a reload, and goes with the question", async (t) => {
  const world = await World.for(t, { agentFiles: { "extensions/gate.js": gate } });
  const other = storeSession(world, [asked("another session")]);
  const easel = await world.serve();
  const { id: session } = await easel.post("/session", { directory: world.project });
  const { page, send, button, link, prompt } = chatIn(await easel.page({ session }));
  const field = (name) => card(page, name).getByRole("textbox");
  const stored = () => page.evaluate(() => JSON.stringify([{ ...sessionStorage }, { ...localStorage }]));
  async function outlasts(name, text) {
    await field(name).fill(text);
    await link(other).click();
    await prompt("another session").waitFor();
    await page.goBack();
    assert.equal(await field(name).inputValue(), text);
    await page.reload();
    assert.equal(await field(name).inputValue(), text);
  }

  await send("/each");
  await button("Yes").click();
  await outlasts("Name", "Ada Lovelace");
  await button("Submit").click();
  assert.equal(await field("Release notes").inputValue(), "old");
  assert.doesNotMatch(await stored(), /Lovelace/);

  await outlasts("Release notes", ""); // the emptied text does not become the extension's again
  await outlasts("Release notes", "first line\nsecond line");
  assert.match(await stored(), /second line/);
  const address = page.url();
  await page.goto("about:blank");
  const [{ id }] = await easel.get("/question");
  await easel.post(`/question/${id}/reject`);
  await page.goto(address);
  await until(async () => !(await stored()).includes("second line"), "the text of a closed question to go");
  assert.deepEqual(world.pageErrors, []);
});

const greeter = `export default (pi) => pi.on("session_start", async ({ reason }, { ui }) => {
  ui.notify(reason + " answered " + (await ui.confirm("Ready after " + reason + "?", "")), "warning");
})`;

test("an earlier extension's question in session_start survives a restart, /new and /reload", async (t) => {
  const world = await World.for(t, { files: { "greeter.js": greeter } });
  const pi = await world.terminal(["-e", "greeter.js"]);
  const asked = (reason) =>
    until(
      async () => (await pi.get("/question")).find(({ questions }) => questions[0].header.includes(reason)),
      () => `the question after ${reason}, on this screen:\n${pi.screen()}`,
    );
  const answer = async (reason) => {
    await pi.post(`/question/${(await asked(reason)).id}/reply`, { answers: [["Yes"]] });
    await pi.sees(`${reason} answered true`);
  };

  await asked("startup");
  process.kill(pi.sidecarPid, "SIGKILL");
  await until(() => world.instances().some(({ pid }) => pid !== pi.sidecarPid), "a new sidecar");
  await answer("startup");
  for (const reason of ["new", "reload"]) {
    pi.type(`/${reason}`);
    await answer(reason);
  }
  assert.deepEqual(await pi.get("/question"), []);
});

// It stands for a later Pi, whose ctx.ui cannot be changed.
const freezing = `import { ExtensionRunner } from "@earendil-works/pi-coding-agent";
const wrap = ExtensionRunner.prototype.wrapUIPromptContext;
ExtensionRunner.prototype.wrapUIPromptContext = function (ui) { return Object.freeze(wrap.call(this, ui)); };
export default (pi) => pi.registerCommand("sure", { handler: async (_, { ui }) => ui.notify("said " + await ui.confirm("Wipe the disk?", "")) });`;

test("when the hook does not work, the page says which terminal to go to", async (t) => {
  const world = await World.for(t, { agentFiles: { "extensions/freezing.js": freezing } });
  const pi = await world.terminal();
  const page = await pi.page();
  pi.type("/sure");
  const banner = page.getByRole("alert").filter({ hasText: "Pi is waiting in the terminal: Wipe the disk?" });
  await banner.getByText(/runs Pi in .*\/project\./).waitFor();
  assert.deepEqual(await pi.get("/question"), []);
  pi.keys("Enter");
  await pi.sees("said true");
  await gone(banner);
});

const showing = `export default (pi) => {
  pi.on("session_start", (_, { ui }) => ui.setStatus("mode", "\\x1b[33mplanning\\x1b[39m"));
  pi.registerShortcut("ctrl+alt+b", { handler: ({ ui }) => ui.setStatus("mode", "building") });
  pi.registerCommand("show", { handler: (_, { ui }) => {
    ui.setWidget("todo", ["\\x1b[32m✓ tests\\x1b[0m", "\\x1b[2K\\x1b]8;;https://example.com\\x07docs\\x1b]8;;\\x07 <b>"]);
    ui.setWidget("hint", ["under the editor"], { placement: "belowEditor" });
    ui.setWidget("drawn", () => ({ render: () => ["a component"], invalidate() {} }));
    ui.notify("\\x1b[1mshown\\x1b[22m now");
    ui.setEditorText("suggested");
  } });
  pi.registerCommand("hide", { handler: (_, { ui }) => ["todo", "hint", "drawn"].forEach((key) => ui.setWidget(key, undefined)) });
}`;

test("widgets, statuses, notices and editor text show in the page, from a terminal and a worker", async (t) => {
  const world = await World.for(t, { agentFiles: { "extensions/showing.js": showing } });
  const pi = await world.terminal();
  const context = await world.browser();
  const { id: worker } = await pi.post("/session");
  const statusesIn = (page) => page.getByRole("list", { name: "Extension status" });

  for (const session of [worker, pi.sessionId]) {
    const [first, second] = [chatIn(await pi.page({ context, session })), chatIn(await pi.page({ context, session }))];
    const { page, box } = first;
    const widget = (key) => page.locator(`[data-widget=${key}]`);
    await second.box.waitFor();
    await box.fill("typed");
    await pi.send("/show", { session });

    await page.getByText("shown now").waitFor();
    await widget("hint").waitFor();
    assert.equal(await widget("todo").textContent(), "✓ tests\ndocs <b>");
    const colourOf = (text) => page.getByText(text).evaluate((element) => getComputedStyle(element).color);
    await until(async () => (await colourOf("✓ tests")) !== (await colourOf("docs <b>")), "the widget's colours");
    const tops = await Promise.all([widget("todo"), box, widget("hint")].map(async (it) => (await it.boundingBox()).y));
    assert.ok(tops[0] < tops[1] && tops[1] < tops[2], "one widget is above the composer, and one below");
    assert.equal(await statusesIn(page).textContent(), "planning");
    assert.notEqual(
      await colourOf("planning"),
      await statusesIn(page).evaluate((list) => getComputedStyle(list).color),
    );
    assert.ok(!(await page.locator("body").textContent()).includes("\x1b"), "no escape is shown raw");

    await first.holds("suggested\n\ntyped");
    await second.holds("suggested\n\ntyped");
    await page.reload();
    await first.holds("suggested\n\ntyped");
    await widget("todo").waitFor();

    if (session === pi.sessionId) {
      assert.equal(await widget("drawn").textContent(), "a component");
      pi.keys("C-M-b");
      await statusesIn(page).getByText("building").waitFor();
    }
    await pi.send("/hide", { session });
    await gone(page.getByRole("region", { name: "Extension widgets" }).first());
    await Promise.all([page.close(), second.page.close()]);
  }
  assert.deepEqual(world.pageErrors, []);
});

const ticking = `export default (pi) => pi.on("session_start", (_, { ui }) => {
  let ticks = 0;
  setInterval(() => ui.setStatus("timer", "Pi " + process.pid + " tick " + ++ticks), 200).unref();
})`;

/** Starts a session's worker, and returns both ids. */
async function startTicking(easel) {
  const { id: session } = await easel.post("/session", { directory: easel.world.project });
  await easel.ask("hello", { session });
  const { text } = await until(async () => (await easel.state(session)).statuses?.[0], "the first tick");
  return { session, pid: Number(text.split(" ")[1]) };
}

test("an idle worker is kept while its session is on screen, and the session says when it was put to sleep", async (t) => {
  const world = await World.for(t, { agentFiles: { "extensions/ticking.js": ticking } });
  const easel = await world.serve(["--worker-idle", "1s"]);
  const { id: session } = await easel.post("/session", { directory: world.project });
  const { page, send, reply, link, button } = chatIn(await easel.page({ session }));
  const asleep = page.getByText(/Put to sleep for being idle \(.*\d:\d\d/);
  const ticks = page.getByText(/Pi \d+ tick/);

  await send("[[say first]]");
  await reply("first").waitFor();
  const pid = Number((await ticks.textContent()).split(" ")[1]);
  await outlastAnIdleWorker(easel);
  assert.ok(alive(pid), "it outlives a worker that became idle later");

  await button("New session").first().click();
  await until(() => !alive(pid), "the worker to end off screen");
  await link(session).click();
  await asleep.waitFor();
  assert.equal(await ticks.count(), 0, "its statuses go with it");
  await page.reload();
  await asleep.waitFor();

  await send("[[say second]]");
  await reply("second").waitFor();
  await ticks.waitFor();
  await gone(asleep);
  assert.deepEqual(world.pageErrors, []);
});

test("a worker that is off screen gives up its place before one that is on screen", async (t) => {
  const world = await World.for(t, { agentFiles: { "extensions/ticking.js": ticking } });
  const easel = await world.serve(["--max-workers", "2"]);
  const shown = await startTicking(easel);
  const page = await easel.page({ session: shown.session });
  await page.getByText(`Pi ${shown.pid} tick`).waitFor();
  const hidden = await startTicking(easel);
  await startTicking(easel);
  assert.deepEqual([alive(shown.pid), alive(hidden.pid)], [true, false]);
  assert.ok((await easel.state(hidden.session)).slept);
});
