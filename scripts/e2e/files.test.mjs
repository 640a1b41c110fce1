// Any file: attached to a message, or one that cannot be shown as it is.
import assert from "node:assert/strict";
import { readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { after, afterEach, test } from "node:test";
import { chatIn } from "./harness/chat.mjs";
import { PageDriver } from "./harness/driver.mjs";
import { PNG } from "./harness/surface.mjs";
import { tool, until } from "./harness/world.mjs";

const database = Buffer.concat([Buffer.from("SQLite format 3\0"), Buffer.alloc(984)]);
const latin1 = Buffer.from("café\n", "latin1");
const user = await PageDriver.create(
  { "app.db": database, "converted.txt": latin1, "unfit.txt": latin1, "dot.png": Buffer.from(PNG, "base64") },
  { permissions: ["clipboard-read", "clipboard-write"] },
);
const { world, pi, page } = user;
const chat = chatIn(page);
const { button } = chat;
afterEach(() => assert.deepEqual(world.pageErrors.splice(0), []));
after(() => world.close());

const chips = (within = page.locator(".composer")) => within.locator(".file-chip button[title^='/']");
const attach = (files) =>
  page
    .locator(".composer input[type=file]")
    .setInputFiles(files.map(([name, content]) => ({ name, mimeType: "text/plain", buffer: Buffer.from(content) })));
const pathsIn = (text) => [...text.matchAll(/\[Attached file, \d+ bytes: "(.*?)"\]/g)].map(([, path]) => path);

test("attached files stay in the draft, reach the model as paths, and open read-only for the user and the agent", async () => {
  const contents = ["panic: first\n", "", "town,sold\nLeón,3\n"];
  await attach([
    ["run #1.log", contents[0]],
    ["run #1.log", contents[1]],
    ["sales.csv", contents[2]],
    ["mistake.txt", "x"],
  ]);
  await chips().nth(3).waitFor();
  await button("Remove mistake.txt").click();
  await page.reload();
  await chips().nth(2).waitFor();
  await chat.holds("");

  const { text } = await user.ask("why? [[say read]]");
  const paths = pathsIn(text);
  assert.deepEqual(
    paths.map((path) => readFileSync(path, "utf8")),
    contents,
  );
  assert.ok(paths.every((path) => path.startsWith(join(world.agentDir, "easel/attachments", pi.sessionId))));
  assert.equal(await chips().count(), 0);

  await chips(chat.prompt("why?")).first().click();
  const log = user.pane("run #1.log");
  await log.getByText("panic: first").click();
  await page.keyboard.type("typed");
  await page.keyboard.press("Control+a");
  const [, , sales] = paths;
  const read = await user.ask(`${tool("surface_open", { path: sales })} [[then surface_read {"path": "${sales}"}]]`);
  assert.deepEqual(read.rows[0].text.trim(), "panic: first");
  assert.match(read.text, /It is read-only here[\s\S]*León/);
  assert.ok(read.text.includes(`Opened ${sales};`));
  await chips(chat.prompt("why?")).last().click();
  await user.pane("sales.csv").getByRole("combobox", { name: "Separator" }).waitFor();
  assert.equal(await user.pane("sales.csv").getByRole("button", { name: "Undo" }).count(), 0);
  assert.match(
    (await user.ask(tool("notebook_run", { path: sales }))).text,
    /no cell ran: an attached file is read-only/,
  );
});

test("a long paste can become a file, and a message waits for its file", async () => {
  const pasted = "a line of the log\n".repeat(1000);
  await page.evaluate((text) => navigator.clipboard.writeText(text), pasted);
  await chat.box.fill("[[say pasted]] ");
  await chat.box.press("Control+v");
  const upload = Promise.withResolvers();
  await page.route("**/attachments?*", (route) => upload.promise.then(() => route.continue()), { times: 1 });
  await button("Attach as a file").click();
  await page.locator(".file-chip[aria-busy]").waitFor();
  await chat.box.press("Enter");
  upload.resolve();
  await chat.reply("pasted").waitFor();
  const sent = chat.prompt("[[say pasted]]");
  assert.equal((await sent.locator(".prompt-text").textContent()).trim(), "[[say pasted]]");
  assert.equal(readFileSync(await chips(sent).getAttribute("title"), "utf8"), pasted);
  await pi.idle();
});

test("a file that cannot be shown says what it is, to the agent too, and can be downloaded", async () => {
  const { text } = await user.ask(tool("surface_open", { path: "app.db" }));
  assert.match(text, /app.db cannot be opened: It is a database \(application\/vnd.sqlite3, 1000 bytes\)/);
  assert.doesNotMatch(text, /encoding/);
  const pane = await user.open("app.db");
  await pane.getByText("It is a database (.sqlite) of 1 kB, which Easel cannot show.").waitFor();
  const [download] = await Promise.all([page.waitForEvent("download"), button("Download", pane).click()]);
  assert.deepEqual([download.suggestedFilename(), readFileSync(await download.path())], ["app.db", database]);
});

/** Opens a file in windows-1252, with the keyboard at its end. */
async function openLatin(name) {
  const pane = await user.open(name);
  await pane.getByRole("combobox", { name: "Encoding" }).selectOption("windows-1252");
  await pane.getByText("café").click();
  await page.keyboard.press("Control+End");
  return pane;
}

test("a file that is converted to UTF-8, by another program or by the user, is saved as that", async () => {
  const converted = await openLatin("converted.txt");
  world.write("converted.txt", "café\n");
  await converted.getByRole("combobox", { name: "Encoding" }).waitFor({ state: "detached" });
  await page.keyboard.insertText("Málaga");
  await user.saved("converted.txt", "café\nMálaga");

  const unfit = await openLatin("unfit.txt");
  await page.keyboard.insertText("東京");
  await button("Save as UTF-8", unfit).click();
  await user.saved("unfit.txt", "café\n東京");
  await unfit.getByRole("alert").waitFor({ state: "detached" });
});

test("a link to a folder outside the project is in the tree, and says why it does not open", async () => {
  await user.open("dot.png");
  symlinkSync(world.agentDir, join(world.project, "linked"));
  await button("Files").click();
  await page.getByRole("treeitem", { name: "linked" }).click();
  await page.getByRole("treeitem", { name: "This link leads outside the project" }).waitFor();
});

test("the composer warns of a crop that a text-only model will not see, selected or noted", async () => {
  await pi.post(`/api/easel/session/${pi.sessionId}/model`, {
    model: { providerID: "scripted", modelID: "text-only" },
  });
  await button("Model text-only").waitFor();
  const warning = page.getByRole("alert").getByText("text-only cannot see images");
  await (await user.open("dot.png")).getByRole("region", { name: "Image" }).press("Control+a");
  await warning.waitFor();
  await user.note("this corner");
  await user.chip.waitFor({ state: "detached" });
  await warning.waitFor();

  await until(async () => (await pi.get(`/api/easel/session/${pi.sessionId}/draft`)).notes?.[0]?.hasPicture);
  pi.command({ type: "prompt", message: "[[say from the terminal]]" });
  await until(() => pi.child.output.includes("This model cannot see images"), "the terminal's warning");
});
