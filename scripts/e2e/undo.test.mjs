// Undo in a lived-in project: whose a change is, the way back, and a host that dies.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, renameSync, watch } from "node:fs";
import { basename, dirname, join } from "node:path";
import { after, afterEach, before, test } from "node:test";
import { chatIn } from "./harness/chat.mjs";
import { PageDriver } from "./harness/driver.mjs";
import { PNG } from "./harness/surface.mjs";
import { tool, until, World } from "./harness/world.mjs";

const bash = (command) => tool("bash", { command });
const lines = (edits = {}) => Array.from({ length: 60 }, (_, at) => `${edits[at + 1] ?? at + 1}\n`).join("");

let world, pi, user, page, second;
before(async () => {
  world = await World.create({ files: { ".gitignore": ".env\n", "a.txt": lines(), "own.txt": "old\n" } });
  world.commit();
  world.write(".env", "SECRET=1\n");
  pi = await world.rpc();
  page = await pi.page();
  user = await new PageDriver(world, pi, page).ready();
  second = await pi.page();
});
afterEach(() => assert.deepEqual(world.pageErrors, []));
after(() => world.close());

const exists = (name) => existsSync(join(world.project, name));
const git = (...args) => execFileSync("git", args, { cwd: world.project, env: world.env, encoding: "utf8" });
const button = (name, within = page) => within.getByRole("button", { name, exact: true });
const dialog = (on = page) => on.getByRole("dialog");
const review = (on = page) => on.locator(".changes:visible");

async function openChanges(summary, on = page) {
  await on.locator(".turn-changes", { hasText: summary }).last().click();
  await review(on).locator(".editing-bar", { hasText: summary }).waitFor();
}

async function undoTurn() {
  await button("Undo turn").click();
  await button("Undo", dialog()).click();
  await dialog().waitFor({ state: "detached" });
}

test("what the user saves while the reply streams is listed apart and stays, and the model is told once of the undo", async () => {
  await pi.send(`${bash("mv .env config.env; sed -i s/^5$/five/ a.txt")} [[wait streaming]]`);
  await pi.saying("waiting");
  world.write("own.txt", "mine\n");
  world.write("a.txt", lines({ 5: "five", 20: "mine" }));
  world.model.open("streaming");
  await openChanges("2 files, +1 −1");
  await review().getByText("You or others changed 2 files meanwhile.").click();
  await review().locator(".changes-aside").getByText("own.txt").waitFor();
  assert.deepEqual(await user.violations(review()), []);

  await undoTurn();
  assert.deepEqual([".env", "own.txt", "a.txt"].map(world.read, world), [
    "SECRET=1\n",
    "mine\n",
    lines({ 20: "mine" }),
  ]);
  assert.equal(exists("config.env"), false);

  const { text } = await user.ask("go on");
  assert.match(text, /<undone-changes>.*"\.env": your rename was undone.*"a\.txt": your change was undone/s);
  assert.doesNotMatch((await user.ask("and again")).text, /undone/);
  assert.equal(await page.getByText("undone-changes").count(), 0);
});

test("undos are redone one after another, in another browser and whatever is clicked twice", async () => {
  world.write("a.txt", lines({ 20: "mine" }));
  const changed = lines({ 5: "five", 20: "mine", 50: "fifty" });
  await user.ask(bash("sed -i 's/^5$/five/; s/^50$/fifty/' a.txt; echo new >new.txt"));
  await openChanges("2 files, +3 −2");
  await button("Undo hunk").first().dblclick();
  await review().getByRole("status").getByText("Restored 1 file.").waitFor();
  await undoTurn();
  await user.saved("a.txt", lines({ 20: "mine" }));

  await openChanges("2 files, +3 −2", second);
  await button("Redo", second).dblclick();
  await review(second).getByText("The changes are back in 2 files.").waitFor();
  await review(second).getByRole("button", { name: "Undo file new.txt" }).waitFor();
  assert.equal(world.read("a.txt"), lines({ 20: "mine", 50: "fifty" }));
  await page.reload();
  await button("Redo").click();
  await user.saved("a.txt", changed);
  await button("Redo", second).waitFor({ state: "detached" });

  await button("Undo file new.txt").click();
  await button("Redo file new.txt", second).click();
  await until(() => exists("new.txt"));
});

test("a checkout is one line, and no change of the agent's", async () => {
  world.write("trunk.txt", "on both branches\n");
  world.commit();
  git("checkout", "-qb", "feature");
  world.write("feature.txt", "only here\n");
  world.commit();
  await user.ask(bash("git checkout -q -"));
  await page.getByText(/^Git changed 1 file \(feature → \w+\)\. Undo leaves it alone\.$/).waitFor();
  const { messageID } = (await pi.get(`/api/easel/session/${pi.sessionId}/turns`)).at(-1);
  await pi.post(`/api/easel/session/${pi.sessionId}/undo`, { messageID });
  assert.equal(git("status", "--short"), "");
});

test("a revert takes the files along, lists those that stay, and is restored in another browser", async () => {
  await user.ask(bash("echo 1 >r.txt"));
  await user.ask(bash("echo 2 >r.txt; for n in 1 2 3 4; do echo $n >stays$n.txt; done"));
  await page.locator(".turn-changes", { hasText: "5 files" }).waitFor();
  for (const n of [1, 2, 3, 4]) world.write(`stays${n}.txt`, "mine\n");
  await button("Revert to here").last().click();
  await button("Revert and restore the files").click();
  await dialog().getByText("Some files were not restored").waitFor();
  assert.equal(await dialog().getByText("It has changed since.").count(), 4);
  assert.equal(world.read("r.txt"), "1\n");
  await page.keyboard.press("Escape");
  await button("Restore", second).click();
  await user.saved("r.txt", "2\n");
  await button("Restore").waitFor({ state: "detached" });
});

test("switching branches offers the files of each", async () => {
  await user.ask(`${bash("echo left >side.txt")} [[say went left]]`);
  await chatIn(page).reply("went left").waitFor();
  await button("Revert to here").last().click();
  await button("Revert and restore the files").click();
  await until(() => !exists("side.txt"));
  await until(async () => (await user.composer.inputValue()).includes("went left"));
  await user.ask(`${bash("echo right >side.txt; echo right >right.txt")} [[say went right]]`);
  await button("Branches").click();
  await page.getByRole("option", { name: /^went left/ }).click();
  await dialog().getByText("right.txt").waitFor();
  await button("Switch and restore the files").click();
  await user.saved("side.txt", "left\n");
  await until(() => !exists("right.txt"));
});

test("a command that ran beside another session's asks first, by name, and the tab closes with its session", async () => {
  const { id: session } = await pi.post("/session", { title: "Night shift" });
  await pi.send(bash("touch begun; until [ -e go ]; do sleep 0.02; done"), { session });
  await until(() => exists("begun"));
  await user.ask(bash("seq 3 >unsure.txt"));
  world.write("go", "");
  await pi.idle(session);

  await openChanges("1 file, +3 −0");
  await button("Undo file unsure.txt").click();
  await dialog().getByText("Another session worked in this folder at the same time (“Night shift”)").waitFor();
  assert.equal(exists("unsure.txt"), true);
  await page.keyboard.press("Escape");

  await chatIn(page).link(session).click();
  await page.locator(".changes").waitFor({ state: "detached" });
});

test("a deleted session's checkpoints, draft and images come back with it from the trash", async () => {
  world.write("own.txt", "mine\n");
  const { id: session } = await pi.post("/session");
  const easel = `/api/easel/session/${session}`;
  const { info } = await pi.ask(tool("write", { path: "own.txt", content: "trashed\n" }), { session });
  const image = { mime: "image/png", url: `data:image/png;base64,${PNG}` };
  await pi.api("PUT", `${easel}/draft`, { ...(await pi.get(`${easel}/draft`)), text: "unsent", images: [image] });
  const file = world.sessionFile(session);
  await pi.api("DELETE", `/session/${session}`);
  assert.equal(existsSync(join(world.agentDir, "easel/checkpoints", session)), false);
  await assert.rejects(pi.get(`${easel}/draft`), { status: 404 });

  renameSync(join(world.agentDir, "easel/trash", basename(dirname(file)), basename(file)), file);
  const draft = await until(() => pi.get(`${easel}/draft`).catch(() => {}));
  assert.deepEqual([draft.text, draft.images.map(({ url }) => url)], ["unsent", [image.url]]);
  await pi.post(`${easel}/undo`, { messageID: info.parentID });
  assert.equal(world.read("own.txt"), "mine\n");
});

test("an undo during which the host is killed is finished by the next, and can be redone", async (t) => {
  const names = Array.from({ length: 400 }, (_, at) => `f${at}`);
  const own = await World.for(t, { files: Object.fromEntries(names.map((name) => [`d/${name}`, `${name}\n`])) });
  own.commit();
  const first = await own.serve();
  const { id: session } = await first.post(`/session?directory=${encodeURIComponent(own.project)}`);
  const easel = `/api/easel/session/${session}`;
  const { info } = await first.ask(bash("mv d e"), { session });
  await first.get(`${easel}/turns`);
  const watcher = watch(join(own.project, "e"), () => first.child.kill("SIGKILL"));
  await first.post(`${easel}/undo`, { messageID: info.parentID }).catch(() => {});
  await first.child.exited;
  watcher.close();
  const filesIn = (folder) => (existsSync(join(own.project, folder)) ? readdirSync(join(own.project, folder)) : []);
  assert.deepEqual([...filesIn("d"), ...filesIn("e")].sort(), names.toSorted());

  const next = await own.serve();
  assert.deepEqual([filesIn("d").length, readdirSync(own.project).sort()], [400, [".git", "d"]]);
  const [{ undoID, reversed }] = await next.get(`${easel}/undos`);
  await next.post(`${easel}/undo`, { undoID });
  assert.deepEqual([reversed, filesIn("e").length, filesIn("d").length], [false, 400, 0]);
});
