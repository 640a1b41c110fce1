// Reviewing a turn: what it changed, notes on its lines, and undo.
import assert from "node:assert/strict";
import { chmodSync, existsSync, statSync } from "node:fs";
import { join } from "node:path";
import { after, afterEach, before, test } from "node:test";
import { createOpencodeClient } from "@opencode-ai/sdk/v2/client";
import { PageDriver } from "./harness/driver.mjs";
import { PNG } from "./harness/surface.mjs";
import { tool, until, World } from "./harness/world.mjs";

const counting = (edits = {}) =>
  Array.from({ length: 80 }, (_, at) => `${edits[at + 1] ?? `const n${at + 1} = ${at + 1};`}\n`).join("");
const bash = (command) => tool("bash", { command });
const replacing = (path, ...pairs) =>
  tool("edit", { path, edits: pairs.map(([oldText, newText]) => ({ oldText, newText })) });

let world, pi, user, page;
before(async () => {
  world = await World.create({ files: { "keep.txt": "kept\n" } });
  world.commit();
  pi = await world.rpc();
  page = await pi.page();
  user = await new PageDriver(world, pi, page).ready();
});
afterEach(() => assert.deepEqual(world.pageErrors, []));
after(() => world.close());

const exists = (name) => existsSync(join(world.project, name));
const modeOf = (path) => statSync(path).mode & 0o777;
const button = (name, within = page) => within.getByRole("button", { name, exact: true });
const review = () => page.locator(".changes:visible");
const line = (side, number, within = review()) =>
  within.locator(`.diff-line[data-side=${side}][data-number="${number}"]`).first();
const outcome = (text) => review().getByRole("status").getByText(text).waitFor();

/** Commits the files, runs a turn, and opens its changes by the line that ends it. */
async function reviewTurn(files, prompt, summary) {
  for (const [name, content] of Object.entries(files)) world.write(name, content);
  if (Object.keys(files).length > 0) world.commit();
  await user.ask(prompt);
  await page.locator(".turn-changes", { hasText: summary }).last().click();
  await review().locator(".editing-bar", { hasText: summary }).waitFor();
}

test("the loop: see a turn's changes, note lines of both sides, send once, and undo a hunk", async () => {
  const edit = replacing("src/count.js", ["n5 = 5;", "n5 = five;"], ["n70 = 70;", "n70 = seventy;"]);
  await reviewTurn({ "src/count.js": counting() }, edit, "1 file, +2 −2");
  assert.deepEqual(await line("new", 5).locator("mark").allTextContents(), ["five"]);
  await line("new", 5).locator(".hljs-keyword").waitFor();
  assert.deepEqual(await user.violations(review()), []);

  await line("old", 5).click();
  await user.note("keep the digit");
  await button("Side by side").click();
  await line("new", 69).click();
  await line("new", 70).click({ modifiers: ["Shift"] });
  await user.note("spell both");
  await line("new", 69).getByText("2", { exact: true }).waitFor();
  await button("Side by side").click();

  const { text, rows } = await user.ask("");
  assert.match(text, /@"count.js:5 \(old\).*" keep the digit\n@"count.js:69-70.*" spell both/);
  assert.deepEqual(
    rows.map(({ file, side, lines, text }) => [file, side, lines, text]),
    [
      ["src/count.js", "old", "5", "const n5 = 5;"],
      ["src/count.js", "new", "69-70", "const n69 = 69;\nconst n70 = seventy;"],
    ],
  );
  assert.match(rows[0].hunk, /^@@ -2,7 \+2,7 @@\n.*-const n5 = 5;\n\+const n5 = five;/s);

  await button("Undo hunk").first().click();
  await outcome("Restored 1 file.");
  assert.equal(world.read("src/count.js"), counting({ 70: "const n70 = seventy;" }));
  await button("Redo").click();
  await user.saved("src/count.js", counting({ 5: "const n5 = five;", 70: "const n70 = seventy;" }));

  await button("Show more lines").first().click();
  await line("new", 28).or(line("old", 28)).getByText("n28").waitFor();
});

test("a command's changes are listed without the user's earlier edits, and undoing the turn is exact", async () => {
  const moved = counting({ 1: "// moves" });
  world.write("old.js", moved);
  world.write("dot.png", Buffer.from(PNG, "base64"));
  chmodSync(world.write("run.sh", "echo\r\nlast"), 0o750);
  world.write("mode.sh", "true\n");
  world.commit();
  world.write("keep.txt", "the user's own edit\n");
  const command = "rm run.sh; mv old.js new.js; chmod +x mode.sh; echo >>dot.png; mkdir made; echo hi >made/a.txt";
  await reviewTurn({}, bash(command), "5 files, +1 −2");
  for (const fact of ["Renamed from old.js", "Mode 644 → 755", "Deleted", "New file", "Binary file"]) {
    await review().locator(".changes-summary", { hasText: fact }).waitFor();
  }
  await until(() => page.getByAltText("dot.png: Before").evaluate((image) => image.naturalWidth === 1));

  await button("Undo turn").click();
  await page.getByRole("dialog").getByText("made/a.txt").waitFor();
  await button("Undo", page.getByRole("dialog")).click();
  await outcome(/^Restored/);
  assert.deepEqual(["run.sh", "old.js", "keep.txt"].map(world.read, world), [
    "echo\r\nlast",
    moved,
    "the user's own edit\n",
  ]);
  assert.deepEqual(["new.js", "made"].map(exists), [false, false]);
  assert.deepEqual([modeOf(join(world.project, "run.sh")), modeOf(join(world.project, "mode.sh"))], [0o750, 0o644]);
});

test("keys move among files and hunks, and a file that has changed since is skipped", async () => {
  await user.ask(bash("echo first >earlier.txt"));
  await reviewTurn({ "a.txt": "a\n", "b.txt": "b\n" }, bash("echo A >a.txt; echo B >b.txt"), "2 files, +2 −2");
  await review().getByRole("region", { name: "Diffs" }).focus();
  await page.keyboard.press("v");
  await review().getByRole("checkbox", { name: "Seen: a.txt", checked: true }).waitFor();
  await page.keyboard.press("n");
  await page.keyboard.press("j");
  await user.chip.getByText(/b.txt · old line 1, new line 1/).waitFor();
  await page.keyboard.press("Escape");
  await user.chip.waitFor({ state: "detached" });

  world.write("a.txt", "the user's\n");
  await button("Undo file a.txt").click();
  await outcome("Skipped a.txt. It has changed since.");
  const portuguese = await pi.page({ locale: "pt-BR" });
  await portuguese.locator(".turn-changes", { hasText: "2 arquivos, +2 −2" }).click();
  await portuguese.getByText("Ele mudou desde então.").waitFor();
  await portuguese.close();
  await button("Undo file b.txt").click();
  await outcome("Restored 1 file.");
  assert.deepEqual(["a.txt", "b.txt"].map(world.read, world), ["the user's\n", "b\n"]);

  await button("Whole session").click();
  await review().getByRole("navigation").getByText("earlier.txt").waitFor();
  await page.reload();
  await review().getByRole("navigation").getByText("earlier.txt").waitFor();
});

test("the lines of an edit's card are pointed at in the same way", async () => {
  world.write("card.txt", "one\ntwo\nthree\n");
  await user.ask(replacing("card.txt", ["two", "2"]));
  const card = page.locator("[data-role=assistant] .diff", { hasText: "three" });
  await line("old", 2, card).click();
  await user.chip.getByText("card.txt · old line 2").waitFor();
  const { rows } = await user.ask("why?");
  assert.deepEqual(
    rows.map(({ file, side, lines, text }) => [file, side, lines, text]),
    [["card.txt", "old", "2", "two"]],
  );
});

test("a terminal's checkpoint is private, outlasts a restart, and serves the SDK", async (t) => {
  const own = await World.for(t, { files: { "a.txt": "old\n" } });
  own.commit();
  const terminal = await own.terminal();
  const sessionID = terminal.sessionId;
  terminal.type(`${bash("echo new >a.txt")} [[say done]]`);
  const { messageID } = await until(async () => (await terminal.get(`/api/easel/session/${sessionID}/turns`))[0]);
  terminal.type("/quit");
  await until(() => !own.host(), "the host to end");
  const stored = join(own.agentDir, "easel/checkpoints");
  assert.deepEqual([stored, join(stored, sessionID)].map(modeOf), [0o700, 0o700]);

  const easel = await own.serve();
  const headers = { authorization: `Bearer ${easel.token}` };
  const sdk = createOpencodeClient({ baseUrl: easel.url, directory: own.project, headers, throwOnError: true });
  const [{ patch, ...diff }] = (await sdk.session.diff({ sessionID, messageID })).data;
  assert.deepEqual(diff, { file: "a.txt", additions: 1, deletions: 1, status: "modified" });
  assert.match(patch, /^-old\n\+new$/m);
  const { restored } = await easel.post(`/api/easel/session/${sessionID}/undo`, { messageID });
  assert.deepEqual([restored, own.read("a.txt")], [["a.txt"], "old\n"]);
});

test("a checkpoint that cannot be stored does not hold up the turn, and the setting turns them off", async (t) => {
  const write = tool("write", { path: "a.txt", content: "new" });
  const broken = await World.for(t, { agentFiles: { "easel/checkpoints": "a file in the folder's place" } });
  const first = await broken.rpc();
  await first.ask(write);
  const shown = await first.page();
  await shown.getByText(/^This turn may have changes that are not listed and cannot be undone/).waitFor();
  await button("Revert to here", shown).click();
  await shown
    .getByRole("dialog")
    .getByText(/^A turn cannot be undone/)
    .waitFor();

  const off = await World.for(t, { easel: { checkpoints: false } });
  const second = await off.rpc();
  await second.ask(write);
  assert.deepEqual([broken.read("a.txt"), off.read("a.txt")], ["new", "new"]);
  assert.deepEqual(await second.get(`/session/${second.sessionId}/diff`), []);
  assert.equal(existsSync(join(off.agentDir, "easel/checkpoints")), false);
});
