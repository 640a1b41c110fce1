// The whole loop: notes, their receipts, a second round, and the commit.
import assert from "node:assert/strict";
import { existsSync, rmSync } from "node:fs";
import { test } from "node:test";
import { drawing } from "../lib/drawing.mjs";
import { codeCell, notebookOf } from "../lib/notebook.mjs";
import { chatIn } from "./harness/chat.mjs";
import { applying, PageDriver } from "./harness/driver.mjs";
import { openPreview } from "./harness/preview.mjs";
import { editing, reviewer, reviewIn } from "./harness/review.mjs";
import { labelsIn } from "./harness/story.mjs";
import { textOf, tool, until, World } from "./harness/world.mjs";

const code = (edits = {}) =>
  Array.from({ length: 30 }, (_, at) => `${edits[at + 1] ?? `const n${at + 1} = ${at + 1};`}\n`).join("");
const rename = (id, text) => ["update", { id, fields: { text } }];
const source = (id, text) => ["update", { id, fields: { source: text } }];

async function noteLine(user, pane, text, comment) {
  await pane.locator(".cm-line", { hasText: text }).click({ clickCount: 3 });
  await user.chip.getByText(/line \d+$/).waitFor();
  await user.note(comment);
}

test("two rounds of notes over code, a notebook and a drawing, and then a commit", async (t) => {
  const files = {
    "app.js": code(),
    "study.ipynb": notebookOf(codeCell("load", "rows = 10", "10\n"), codeCell("plot", "plot(rows)")),
    "main.excalidraw": drawing({ a: "one", b: "two", c: "three" }),
  };
  const { world, pi, user, git, page, button, changes, receipt, dialog, became, marks, openChanges } = await reviewer(
    t,
    files,
  );
  world.write("app.js", code({ 28: "const mine = true;" }));
  world.write("scratch.txt", "not the agent's\n");

  const text = await user.open("app.js");
  await noteLine(user, text, "n3 =", "spell it");
  await noteLine(user, text, "n5 =", "drop it");
  await noteLine(user, text, "n12 =", "double it");
  await (await user.open("study.ipynb")).getByText("rows = 10").click();
  await user.note("more rows");
  const canvas = (await user.open("main.excalidraw")).locator("canvas.interactive");
  await until(async () => {
    await canvas.click();
    return user.chip
      .getByText("1 shape")
      .waitFor({ timeout: 2000 })
      .then(() => true);
  });
  await user.note("name it");
  await user.ask(
    editing("app.js", ["const n1 =", "// top\nconst n1 ="], ["n3 = 3", "n3 = three"], ["const n5 = 5;\n", ""]) +
      applying("study.ipynb", source("load", "rows = 100")) +
      applying("main.excalidraw", rename("b", "API")) +
      tool("write", { path: "README.md", content: "# App\n" }) +
      "[[say I doubled it too]]",
  );

  await became("spell it", "Changed");
  await became("drop it", "Gone");
  await became("double it", "Not touched");
  assert.deepEqual(await receipt("spell it").locator(".diff-line").allTextContents(), [
    "const n3 = 3;",
    "const n3 = three;",
  ]);
  await receipt("more rows").scrollIntoViewIfNeeded();
  await receipt("more rows").locator("ins", { hasText: "rows = 100" }).waitFor();
  await receipt("name it").scrollIntoViewIfNeeded();
  await receipt("name it").getByText("“two” → “API”: reworded").waitFor();
  await receipt("name it").locator("img").nth(1).waitFor();
  const others = page.getByRole("list", { name: "Changes that belong to no note" }).getByRole("listitem");
  assert.deepEqual(await others.allTextContents(), ["README.md+1 −0", "app.js1 further change"]);
  const listed = await pi.get(`/api/easel/session/${pi.sessionId}/notes`);
  assert.deepEqual(
    listed.map(({ comment, outcome, resolved }) => `${comment}: ${outcome} ${resolved}`),
    [
      "spell it: changed false",
      "drop it: gone false",
      "double it: untouched false",
      "more rows: changed false",
      "name it: changed false",
    ],
  );
  assert.deepEqual(await user.violations(page.locator(".receipts")), []);
  await marks(user.pane("main.excalidraw"), 5);

  // Another browser has the same notes, marks and count.
  const second = reviewIn(await pi.page());
  const other = await new PageDriver(world, pi, second.page).ready();
  await second.button("5 open notes").waitFor();
  await second.marks(await other.open("study.ipynb"), 4);
  await second.marks(await other.open("app.js"), 1, 2, 3);
  await button("Undo", receipt("drop it")).dblclick();
  await user.saved("app.js", `// top\n${code({ 3: "const n3 = three;", 28: "const mine = true;" })}`);
  await second.became("drop it", "Gone · Undone");
  for (const comment of ["spell it", "drop it", "more rows"]) {
    await button("Resolve", receipt(comment)).click();
    await receipt(comment)
      .getByText(/Resolved$/)
      .waitFor();
  }
  await second.marks(other.pane("app.js"), 3);
  await second.button("2 open notes").click();
  await second.page.close();

  await openChanges("4 files");
  for (const [comment, further] of [
    ["double it", "really"],
    ["name it", "Gateway"],
  ]) {
    await button("Send again", receipt(comment)).dblclick();
    await page.getByPlaceholder("Add a further comment").and(page.locator(":focus")).fill(further);
  }
  const round = await user.ask(
    editing("app.js", ["n12 = 12", "n12 = 24"]) + applying("main.excalidraw", rename("b", "Gateway")),
  );
  assert.match(
    round.text,
    /^@"app.js:13 · 1 element" really\n@"main · 1 element" Gateway\n.*earlier comment on this, "double it"/s,
  );
  assert.deepEqual(
    round.rows.map(({ id, text }) => [id, text]),
    [
      ["L13", "const n12 = 12;"],
      ["b", "API"],
    ],
  );
  await became("really", "Changed");
  await changes
    .locator(".editing-bar", { hasText: "2 files" })
    .getByRole("button", { name: "This turn", pressed: true })
    .waitFor();
  await page.reload();
  await button("2 open notes").click();
  await button("Resolve", dialog).first().click();
  await dialog.getByRole("heading", { name: "1 open note" }).waitFor();
  await button("Resolve", dialog).click();
  await dialog.waitFor({ state: "detached" });

  await button("Commit", changes).click();
  await dialog.getByText("4 files, +").waitFor();
  await dialog.getByTitle("What goes in of app.js").click();
  assert.deepEqual(await dialog.locator("ins.diff-line").allTextContents(), [
    "// top",
    "const n3 = three;",
    "const n12 = 24;",
  ]);
  const entries = world.entries(pi.sessionId).length;
  await button("Write it for me").click();
  await until(async () => (await dialog.getByRole("textbox").inputValue()) === "ok");
  assert.match(textOf(world.model.requests.at(-1).messages.at(-1)), /Recent subjects:\nfiles\n.*\+const n12 = 24;/s);
  assert.equal(world.entries(pi.sessionId).length, entries);
  await dialog.getByRole("textbox").fill("-Name the parts");
  await dialog.getByLabel("On a new branch").check();
  await dialog.getByLabel("Name of the branch").fill("review");
  assert.deepEqual(await user.violations(dialog), []);
  await button("Commit", dialog).dblclick();
  await dialog.getByText(/^Committed 4 files as \w{7} on review/).waitFor();
  await button("Done").click();

  assert.equal(git("log", "--format=%s"), "-Name the parts\nfiles\n");
  assert.equal(git("status", "--porcelain"), " M app.js\n?? scratch.txt\n");
  assert.deepEqual(labelsIn(git("show", "HEAD:main.excalidraw")), ["one", "Gateway", "three"]);
  const committed = `Committed in ${git("rev-parse", "HEAD").slice(0, 7)} · -Name the parts`;
  await changes.getByText(committed).waitFor();
  await page.getByRole("main").getByText(committed).last().waitFor();
  assert.equal(await changes.getByRole("alert").count(), 0);

  await button("review").click();
  await changes.locator(".editing-bar", { hasText: "2 files, +2 −1" }).waitFor();
  await changes.locator("ins", { hasText: "const mine" }).click();
  await user.note("mine");
  await user.ask(editing("app.js", ["mine = true", "mine = false"]));
  await became("const mine = false", "Changed");
  assert.deepEqual(world.pageErrors, []);
});

test("a hook's failure goes to the agent, and the next commit has only the files that were seen", async (t) => {
  const { world, pi, user, git, hook, page, button, changes, dialog, openChanges } = await reviewer(t, {
    "a.txt": "a\n",
    "b.txt": "b\n",
    "c.txt": "c\n",
  });
  hook("pre-commit", "! git diff --cached | grep '^+TODO' || { printf '\\033[31mno ``` TODO\\033[0m'; exit 1; }");
  world.write("c.txt", "mine\n");
  git("add", "c.txt");
  await pi.api("PATCH", `/session/${pi.sessionId}`, { title: "Tidy up" });
  await user.ask(tool("bash", { command: "echo TODO >>a.txt; echo B >b.txt; echo both >c.txt" }));
  await openChanges("3 files");
  await button("Commit", changes).click();
  await dialog.getByText("cannot be separated from other edits").waitFor();
  await until(async () => (await dialog.getByRole("textbox").inputValue()) === "Tidy up");
  await dialog.getByRole("textbox").fill("Tidy b");
  await button("Commit", dialog).click();
  await dialog.getByRole("alert").getByText("no ``` TODO").waitFor();
  assert.equal(git("status", "--porcelain"), " M a.txt\n M b.txt\nMM c.txt\n");
  await button("Send to the agent").click();
  await chatIn(page).prompt("git commit failed with the output below").waitFor();
  await until(() => textOf(world.model.requests.at(-1).messages.at(-1)).endsWith("````\n+TODO\nno ``` TODO\n````"));
  await pi.idle();

  await changes.getByRole("checkbox", { name: "Seen: b.txt" }).check();
  await button("Commit", changes).click();
  await button("Only those seen").click();
  await button("Commit", dialog).click();
  await dialog.getByText(/^Committed 1 file/).waitFor();
  assert.equal(git("show", "--name-only", "--format=%s"), "Tidy b\n\nb.txt\n");
  await button("Done").click();
  await changes.getByText(/^Partly committed in/).waitFor();
});

test("Changes follows the newest turn until another is chosen, and a line leads to its turn", async (t) => {
  const { world, pi, user, page, button, changes, receipt, became, openChanges } = await reviewer(t, {
    "app.js": code(),
  });
  const shows = (summary, choice) =>
    changes
      .locator(".editing-bar", { hasText: summary })
      .getByRole("button", { name: choice, pressed: true })
      .waitFor();
  const write = (...names) => names.map((path) => tool("write", { path, content: "x\n" })).join(" ");
  await user.ask(`first ${editing("app.js", ["n3 = 3", "n3 = three"], ["n20 = 20", "n20 = twenty"])}`);
  await openChanges("1 file, +2 −2");
  await pi.ask(write("a", "b"));
  await shows("2 files", "This turn");
  await pi.ask(write("c", "d", "e"));
  await shows("3 files", "This turn");
  await button("Since I last looked").click();
  await shows("5 files", "Since I last looked");

  const { id } = await pi.post("/session");
  const elsewhere = chatIn(await pi.page({ session: id }));
  await elsewhere.page.getByRole("button", { name: "main", exact: true }).waitFor();
  const text = await new PageDriver(world, pi, elsewhere.page).open("app.js");
  await text.locator(".cm-line", { hasText: "n4 =" }).click();
  await button("Go to the turn that wrote this line", text).click();
  await text.getByText("no turn with a checkpoint wrote this line").waitFor();
  await text.locator(".cm-line", { hasText: "twenty" }).click();
  await button("Go to the turn that wrote this line", text).click();
  await elsewhere.page.locator("[data-linked] [data-role=user]", { hasText: "first" }).waitFor();
  await elsewhere.page.close();

  await openChanges("1 file, +2 −2");
  await button("Undo hunk").last().click();
  await button("Add why, as a note").click();
  await page.getByPlaceholder("Add a comment").and(page.locator(":focus")).fill("digits are clearer");
  const { text: sent } = await user.ask(editing("app.js", ["n20 = 20", "n20 = 20.0"]));
  assert.match(sent, /^@"app.js:20.*" digits are clearer\n.*has undone this hunk/s);
  await became("digits are clearer", "Changed");
  await receipt("digits are clearer").locator("ins", { hasText: "20.0" }).waitFor();
  await shows("1 file, +2 −2", "Earlier turn");
  assert.deepEqual(world.pageErrors, []);
});

test("a revert and a fork bring back notes and selections as such", async (t) => {
  const { world, pi, user, page, button, became, dialog } = await reviewer(t, { "app.js": code() });
  const chat = chatIn(page);
  await user.ask("hello");
  const text = await user.open("app.js");
  await noteLine(user, text, "n3 =", "spell it");
  await text.locator(".cm-line", { hasText: "n9 =" }).click({ clickCount: 3 });
  const prompt = `and this ${editing("app.js", ["n3 = 3", "n3 = three"], ["const n1 =", "// top\nconst n1 ="])}`;
  await user.ask(prompt);
  await became("spell it", "Changed");
  const hasDraft = async () => {
    await chat.holds(prompt);
    await page.getByTestId("note").getByText("spell it").waitFor();
  };

  await button("Revert to here").last().click();
  await button("Revert and restore the files", dialog).click();
  await hasDraft();
  await user.chip.getByText("app.js · line 9").waitFor();
  await button("1 open note").waitFor({ state: "detached" });
  await button("Restore").click();
  await chat.holds("");
  await page.getByTestId("note").waitFor({ state: "detached" });
  await became("spell it", "Changed");

  await text.getByText("// top").waitFor();
  world.write("app.js", code());
  await text.getByText("// top").waitFor({ state: "detached" });
  const loaded = Promise.withResolvers();
  await page.route(/\/session\/[\w-]+$/, (route) => loaded.promise.then(() => route.continue()));
  await button("Fork from here").last().click();
  await until(() => chat.session() !== pi.sessionId);
  // Until the fork has loaded, the original's chip must not pass for its own.
  await chat.holds(prompt);
  assert.equal(await user.chip.count(), 0);
  loaded.resolve();
  await hasDraft();
  await user.chip.getByText("app.js · line 9").waitFor();
  await chat.send("again");
  await chat.prompt("again").getByTestId("mention").nth(1).waitFor();
  await became("spell it", "Not touched");
  assert.deepEqual(world.pageErrors, []);
});

test("a sent note keeps its mark on a shape that changes long before the turn ends", async (t) => {
  const { world, pi, user, marks } = await reviewer(t, {
    "main.excalidraw": drawing({ a: "one", b: "two", c: "three" }),
  });
  const pane = await user.open("main.excalidraw");
  await until(async () => {
    await pane.locator("canvas.interactive").click();
    return user.chip
      .getByText("1 shape")
      .waitFor({ timeout: 2000 })
      .then(() => true);
  });
  await user.note("name it");
  const searched = user.page.waitForResponse(/\/changes\?.*onward=true/);
  await chatIn(user.page).send(`${applying("main.excalidraw", rename("b", "API"))}[[wait end]]`);
  await Promise.all([searched, pi.saying("waiting")]);
  world.model.open("end");
  await pi.idle();
  await user.page.locator(".receipts").getByText("Changed").first().waitFor();
  await marks(pane, 1);
});

test("an element of the app is shown before and after", async (t) => {
  const html = "<!doctype html><link rel='stylesheet' href='site.css'><h1>Shop</h1><button>Buy</button><p>Sale</p>";
  const { world, user, page, button, receipt, became } = await reviewer(t, {
    "index.html": html,
    "site.css": "button { color: black }",
  });
  const { app, setPicking } = await openPreview(user, "index.html");
  for (const [name, comment] of [
    ["Buy", "make it red"],
    ["Shop", "leave it"],
    ["Sale", "it is over"],
  ]) {
    await setPicking(true);
    await app.getByText(name).click({ force: true });
    await user.chip.getByText(name).waitFor();
    await button("Note").click();
    await page.getByTestId("note").locator(":focus").fill(comment);
  }
  await user.ask(editing("site.css", ["black", "red"]) + editing("index.html", ["<p>Sale</p>", ""]));
  await became("make it red", "Changed");
  await became("leave it", "Not touched");
  await became("it is over", "Gone");
  const pictures = receipt("make it red").getByRole("img", { name: "Buy" });
  assert.equal(new Set(await pictures.evaluateAll((all) => all.map(({ src }) => src))).size, 2);
  assert.deepEqual(world.pageErrors, []);
});

test("a note that steers a run, or follows it, is answered by its own part of the work", async (t) => {
  const world = await World.for(t, { files: { "app.js": code() } });
  world.commit();
  const terminal = await world.terminal();
  const { id: workers } = await terminal.post("/session");
  for (const [session, delivery, line] of [
    [terminal.sessionId, "steer", 3],
    [workers, "followUp", 9],
  ]) {
    const routes = `/api/easel/session/${session}`;
    const edit = (at) => editing("app.js", [`n${at} = ${at}`, `n${at} = 0`]);
    const send = async (at, text, options) => {
      const resource = { path: `${world.project}/app.js`, display: "app.js" };
      const elements = [{ id: `L${at}`, type: "lines" }];
      const notes = [{ id: `n${at}`, comment: "", source: "text", resource, elements }];
      await terminal.api("PUT", `${routes}/draft`, { text: "", notes, revision: 0 });
      await terminal.send(text, { session, ...options });
    };
    await send(line, tool("bash", { command: `touch ../${line}; while [ -e ../${line} ]; do sleep 0.05; done` }));
    const gate = `${world.project}/../${line}`;
    await until(() => existsSync(gate));
    await send(line + 1, edit(line) + edit(line + 1), { delivery });
    rmSync(gate);
    const outcomes = async () => `${(await terminal.get(`${routes}/notes`)).map(({ outcome }) => outcome)}`;
    const expected = delivery === "steer" ? "changed,changed" : "untouched,changed";
    await until(async () => (await outcomes()) === expected, expected);
    await terminal.idle(session);
    await terminal.api("PATCH", `/session/${session}`, { title: "[[say Set them to zero]]" });
    assert.deepEqual(await terminal.post(`${routes}/commit/message`), { message: "Set them to zero" });
    await terminal.api("PATCH", `/session/${session}`, { title: "[[think no idea]] [[say ]]" });
    await assert.rejects(terminal.post(`${routes}/commit/message`), /409 the model answered with no message/);
  }
});
