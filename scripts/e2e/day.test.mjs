// A whole day of one user, at a desk and on a phone, with the popular packages and uncommitted work of their own.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { becomes, browserOf, gateIn, shop, stagedLine, toldInTurn, usersLines, usersProject } from "./harness/day.mjs";
import { next, running } from "./harness/host-browser.mjs";
import { gone, phone as phoneScreen } from "./harness/packages.mjs";
import { editing } from "./harness/review.mjs";
import { delegate, tool, until } from "./harness/world.mjs";

// What each part of the day does to shop.js, by line.
const firstRound = { 2: "const n2 = two;" };
const secondRound = { 10: "const n10 = 20;" };
const bySubagent = { 15: "export const n15 = 15;" };
const byTask = { 20: "const twenty = 20;" };

test("a whole day", { timeout: 900_000 }, async (t) => {
  /** The day ends at the first step that fails. */
  async function step(name, run) {
    let passed = false;
    await t.test(name, async () => {
      await run();
      passed = true;
    });
    assert.ok(passed, `the day has ended at: ${name}`);
  }

  const { world, git } = await usersProject(t);
  const has = (name) => existsSync(join(world.project, name));
  const shopHas = (...edits) => becomes(() => world.read("shop.js"), shop(Object.assign({}, usersLines, ...edits)));
  const usersIndex = git("ls-files", "--stage");
  const pi = await world.terminal();
  const [desk, phone] = [await browserOf(world), await browserOf(world, phoneScreen)];
  const both = (act) => Promise.all([desk, phone].map(act));
  /** It has no token, so only a browser that is signed in can use it. */
  const bookmark = `${pi.url}/#session=${pi.sessionId}`;
  const receipts = {
    spelled: ["shop.js:2", "Changed", "spell it", "const n2 = 2;", "const n2 = two;"],
    untouched: ["shop.js:10", "Not touched", "double it", "const n10 = 10;"],
    doubled: ["shop.js:10", "Changed", "really", "const n10 = 10;", "const n10 = 20;"],
  };
  const tasks = {};

  await step("both browsers sign in with the terminal's link", async () => {
    pi.type("/easel link");
    const [link] = await pi.sees(/http:\S+#token=\S+/);
    await both((browser) => browser.visit(link));
    await both(({ page }) => page.getByText("MCP: 1 server enabled (1 connected)").waitFor());
  });

  async function noteLine(text, comment) {
    const { driver } = desk;
    await (await driver.open("shop.js")).locator(".cm-line", { hasText: text }).click({ clickCount: 3 });
    await driver.chip.getByText(/line \d+$/).waitFor();
    await driver.note(comment);
  }

  await step("two notes go to the agent, and each gets a receipt", async () => {
    await noteLine("n2 =", "spell it");
    await noteLine("n10 =", "double it");
    const prompt = [
      "Work through my notes",
      tool("todo", { action: "create", subject: "Answer the notes" }),
      tool("mcp", { tool: "team-docs_search", args: { query: "style" } }),
      next(editing("shop.js", ["n2 = 2", "n2 = two"])),
      "[[say I did both]]",
    ].join(" ");
    await desk.send(prompt);

    await both(({ page, receiptsIn }) => becomes(() => receiptsIn(page), [receipts.spelled, receipts.untouched]));
    await both(({ page }) => page.getByText("○ Answer the notes").waitFor());
    const told = toldInTurn(world, "Work through");
    assert.equal(told.prompt, `@"shop.js:2 · 1 element" spell it\n@"shop.js:10 · 1 element" double it\n\n${prompt}`);
    assert.deepEqual(told.hidden.join("\n").match(/^\{.*/gm), [
      '{"id":"L2","type":"lines","text":"const n2 = 2;"}',
      '{"id":"L10","type":"lines","text":"const n10 = 10;"}',
    ]);
    assert.deepEqual(told.results, [
      "Created #1: Answer the notes (pending)",
      "found style",
      "Successfully replaced 1 block(s) in shop.js.",
    ]);
    await shopHas(firstRound);
  });

  await step("the phone sends the untouched note again, and answers the guard", async () => {
    await phone.press(phone.button("Send again", phone.receipt("double it")));
    await phone.page.getByPlaceholder("Add a further comment").fill("really");
    const command = "rm -f build/a-stale-file-whose-name-is-wider-than-a-phone.log";
    const prompt = `${tool("bash", { command })} ${next(editing("shop.js", ["n10 = 10", "n10 = 20"]))} [[say Doubled]]`;
    await phone.send(prompt);

    await both(async ({ dialog }) => {
      const question = dialog.getByRole("application").filter({ hasText: command });
      assert.equal(await question.evaluate((grid) => grid.scrollWidth - grid.clientWidth), 0, "all of it is in sight");
    });
    await phone.press(phone.button("Enter", phone.dialog));
    await both(({ page, receiptsIn }) => becomes(async () => (await receiptsIn(page)).at(-1), receipts.doubled));
    const told = toldInTurn(world, "really");
    assert.equal(told.prompt, `@"shop.js:10 · 1 element" really\n\n${prompt}`);
    assert.match(told.hidden.join("\n"), /earlier comment on this, "double it"/);
    assert.deepEqual(told.results, ["(no output)", "Successfully replaced 1 block(s) in shop.js."]);
    await shopHas(firstRound, secondRound);
  });

  const subagentsTurn = ({ page }) => page.getByRole("button", { name: "2 files, +2 −1 in the background" });

  await step("a subagent works in the background", async () => {
    const gate = gateIn(world);
    const prompt = [
      gate.call,
      next(tool("write", { path: "shop.test.js", content: "// tests\n" })),
      next(editing("shop.js", ["const n15", "export const n15"])),
      "[[say Tests written]]",
    ].join(" ");
    const agent = delegate("Agent", { subagent_type: "general-purpose", description: "Write the tests", prompt });
    await desk.send(`${agent} [[say It has started]]`);
    await both(({ page }) =>
      page.getByRole("button", { name: "Working in the background: Write the tests" }).waitFor(),
    );
    await desk.reply("It has started").waitFor();
    await gone(desk.button("Stop"));

    gate.open();
    await both((browser) => subagentsTurn(browser).waitFor());
    await desk.reply(/^ok$/).waitFor(); // the answer to the package's report
    assert.match(toldInTurn(world, "<task-notification>").prompt, /<result>Tests written<\/result>/);
    await shopHas(firstRound, secondRound, bySubagent);
  });

  async function sendAsTask({ button, page, press, session, taskBar }) {
    await press(page.getByRole("radio", { name: "As a separate task" }));
    await page.getByText("A task works on a copy of the project").waitFor();
    await press(button("Send"));
    await taskBar.waitFor();
    return session();
  }

  async function bringBack(browser, files) {
    const { button, dialog, press, taskBar } = browser;
    await press(button("Bring back", taskBar));
    await becomes(() => dialog.getByRole("listitem").locator("code").allTextContents(), files);
    await button("Bring back", dialog).dblclick();
    await press(button("Done", dialog));
    await taskBar.getByText("Brought back", { exact: true }).waitFor();
  }

  await step("each browser starts a task; one is brought back, and the other runs on", async () => {
    const rename = `Rename ${editing("shop.js", ["n20 =", "twenty ="])} ${tool("bash", { command: "cat .env" })} [[say Renamed]]`;
    await desk.button("New session", desk.sidebar).first().click();
    await desk.page.getByRole("radio", { name: "In this folder" }).waitFor();
    await desk.box.fill(rename);
    await phone.choose(phone.link(desk.session()));
    await phone.holds(rename);
    tasks.rename = await sendAsTask(desk);
    await desk.reply("Renamed").waitFor();
    await desk.taskBar.getByText("1 file, +1 −1").waitFor();
    assert.equal(toldInTurn(world, "Rename").results[1], "KEY=ignored\n");

    await phone.holds(""); // the session that the desk has left is still there
    await phone.box.fill(`Add coffee ${editing("prices.csv", ["Milk,2", "Milk,2\nCoffee,5"])} [[wait ever]]`);
    tasks.coffee = await sendAsTask(phone);
    await phone.reply("waiting").waitFor();
    await shopHas(firstRound, secondRound, bySubagent);

    await bringBack(desk, ["shop.js"]);
    await shopHas(firstRound, secondRound, bySubagent, byTask);
    assert.equal(world.read("prices.csv"), "item,price\r\nTea,3\r\nMilk,2\r\n");
  });

  await step("with both pages closed, the agent tries the app, mends it, and checks", async () => {
    const gate = gateIn(world);
    const buy = [["goto"], ["click", "text=Buy"]];
    const calls = [
      gate.call,
      running("index.html", buy),
      editing("index.html", ["Nothing happened", "Thank you"]),
      running("index.html", buy, { picture: true }),
    ];
    await desk.choose(desk.link(pi.sessionId));
    await gone(desk.taskBar);
    await desk.send(`Buy is broken ${calls.map(next).join(" ")} [[say Buy works]]`);
    await desk.page.getByRole("button", { name: /^bash while/ }).waitFor();
    await both(({ page }) => page.close());
    gate.open();
    await pi.sees(/^ Buy works/m);

    const [, before, , after] = toldInTurn(world, "Buy is broken").results;
    assert.match(before, /^Ran 2 of 2 steps\..*button "Buy" focused\n"Nothing happened"\nNo new errors/s);
    assert.match(after, /^Ran 2 of 2 steps\..*button "Buy" focused\n"Thank you"\nNo new errors/s);
    await both(async (browser) => {
      await browser.visit(bookmark);
      const picture = browser.reply("Buy works").locator(".thumbnail img");
      await becomes(() => picture.evaluate((image) => [image.naturalWidth, image.naturalHeight]), [1280, 800]);
    });
  });

  await step("the desk undoes the subagent's turn, and all later work stays", async () => {
    await desk.scrollBackTo(subagentsTurn(desk));
    await subagentsTurn(desk).click();
    await desk.changes.locator(".editing-bar", { hasText: "2 files, +2 −1" }).waitFor();
    await desk.button("Undo turn").click();
    await desk.button("Undo", desk.dialog.filter({ hasText: "only background work was running" })).dblclick();
    await desk.changes.getByText("Restored 2 files.").waitFor();
    await shopHas(firstRound, secondRound, byTask);
    assert.equal(has("shop.test.js"), false);
  });

  const draft = "One more thing [[say Noted]]";
  const draftsNotes = ({ page }) => page.getByTestId("note").getByText("keep this");

  await step("the host is killed, and the next one has the sign-ins, the draft and the receipts", async () => {
    await noteLine("twenty =", "keep this");
    await desk.box.fill(draft);
    await phone.holds(draft);
    await draftsNotes(phone).waitFor();
    await phone.page.close();

    const killed = world.host().pid;
    process.kill(killed, "SIGKILL");
    await until(() => world.instances().some(({ pid, sessionId }) => pid !== killed && sessionId === pi.sessionId));
    await phone.visit(bookmark);
    await desk.sidebar.getByText(/^Needs you/).waitFor(); // it has reconnected, and heard that a task was cut off
    await both(async (browser) => {
      const { button, dialog, page, press, receiptsIn } = browser;
      await browser.holds(draft);
      await draftsNotes(browser).waitFor();
      await press(button("2 open notes"));
      await becomes(async () => (await receiptsIn(dialog)).sort(), [receipts.doubled, receipts.spelled]);
      await page.keyboard.press("Escape");
      await gone(dialog);
    });
  });

  await step("the model hears of the undo with that draft, and the phone redoes a part", async () => {
    await phone.press(phone.button("Send"));
    await phone.became("keep this", "Not touched");
    const told = toldInTurn(world, draft);
    assert.equal(told.prompt, `@"shop.js:20 · 1 element" keep this\n\n${draft}`);
    assert.deepEqual(told.hidden.join("\n").match(/^- .*/gm), [
      '- "shop.js": your change was undone',
      '- "shop.test.js": your change was undone; the file is gone',
    ]);

    await phone.press(phone.button("Changes in this session"));
    await phone.press(phone.changes.getByRole("button", { name: /^3 files/ }));
    await phone.showFile("shop.test.js");
    await phone.press(phone.button("Redo file shop.test.js"));
    await becomes(() => has("shop.test.js") && world.read("shop.test.js"), "// tests\n");
    await shopHas(firstRound, secondRound, byTask);
  });

  await step("both tasks are still there, and the one that was cut off is brought back", async () => {
    await desk.choose(desk.link(tasks.rename));
    await desk.taskBar.getByText("Brought back", { exact: true }).waitFor();
    await desk.choose(desk.link(tasks.coffee));
    await desk.taskBar.getByText("1 file, +1 −0").waitFor();
    await bringBack(desk, ["prices.csv"]);
    assert.equal(world.read("prices.csv"), "item,price\r\nTea,3\r\nMilk,2\r\nCoffee,5\r\n");
    await desk.choose(desk.link(pi.sessionId));
  });

  await step("the commit has exactly the session's changes, and the user's work is as it was", async () => {
    assert.equal(git("ls-files", "--stage"), usersIndex);
    const { button, changes, dialog, press } = phone;
    await press(button("Commit", changes));
    await dialog.getByText("3 files, +4 −3").waitFor();
    await dialog.getByText("only background work was running").waitFor();
    await dialog.getByRole("textbox").fill("Mend the shop");
    await button("Commit", dialog).dblclick();
    await dialog.getByText(/^Committed 3 files/).waitFor();
    const commit = git("rev-parse", "HEAD").slice(0, 7);
    await desk.button("Changes in this session").click();
    await desk.changes.getByText(`Committed in ${commit} · Mend the shop`).waitFor();

    assert.equal(git("log", "--format=%s"), "Mend the shop\nfiles\n");
    assert.equal(git("show", "--format=", "--numstat"), "1\t1\tindex.html\n2\t2\tshop.js\n1\t0\tshop.test.js\n");
    assert.equal(
      git("show", "HEAD:index.html"),
      git("show", "HEAD~:index.html").replace("Nothing happened", "Thank you"),
    );
    assert.equal(git("show", "HEAD:shop.js"), shop({ ...firstRound, ...secondRound }));
    assert.equal(git("show", ":shop.js"), shop({ ...firstRound, ...secondRound, ...stagedLine }));
    await shopHas(firstRound, secondRound, byTask);
    assert.equal(
      git("status", "--porcelain", "--ignored"),
      " M README.md\nA  plan.txt\n M prices.csv\nMM shop.js\n?? scratch.txt\n!! .env\n",
    );
    assert.deepEqual(
      ["README.md", "plan.txt", "scratch.txt", ".env"].map((name) => world.read(name)),
      ["# Shop\n\nUnstaged.\n", "staged\n", "untracked\n", "KEY=ignored\n"],
    );
  });

  await step("no page has had an error, and the terminal has heard only of the killed host", () => {
    assert.deepEqual(world.pageErrors, []);
    assert.deepEqual(pi.screen().match(/Easel: .*\S/g), [
      "Easel: the sidecar stopped (SIGKILL). It will be started again; Pi carries on.",
    ]);
    assert.doesNotMatch(pi.screen(), /level=|panic:|Error\b|\(node:\d+\)/);
  });
});
