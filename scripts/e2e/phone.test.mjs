// A phone as a full client: reviewing, pointing and answering with a finger.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { after, before, test } from "node:test";
import { chatIn } from "./harness/chat.mjs";
import { PageDriver } from "./harness/driver.mjs";
import { gone } from "./harness/packages.mjs";
import { openPreview } from "./harness/preview.mjs";
import { fingerOn } from "./harness/touch.mjs";
import { textOf, tool, until, World } from "./harness/world.mjs";

const code = (value) => Array.from({ length: 60 }, (_, at) => `const n${at + 1} = ${value};\n`).join("");
const files = {
  "app.js": code(1),
  "rows.csv": `name,age\n${"Ada,36\n".repeat(60)}`,
  "site.html": `<!doctype html><meta name="viewport" content="width=device-width">
    <body style="height: 3000px"><p style="margin-top: 200px"><button>Buy</button></p>`,
};
const asking = `export default (pi) => pi.registerCommand("region", { async handler(_, { ui }) {
  ui.notify("Chose " + await ui.select("Which region?", Array.from({ length: 40 }, (_, at) => "Region " + (at + 1))));
} });`;
const screen = { width: 390, height: 720 };

let world, pi, session, page, user, finger, button, reply;
const git = (...words) => execFileSync("git", words, { cwd: world.project, env: world.env, encoding: "utf8" });
const chipSays = (text) => user.chip.getByText(text).waitFor();
const panel = () => page.getByRole("complementary", { name: "Open files" });

async function send(text) {
  await user.composer.fill(text);
  await button("Send").tap();
}

/** Swipes over a scrolling element, and sees that nothing is selected afterwards. */
async function scrollWithoutSelecting(scroller) {
  await finger.swipeUp(scroller, 60);
  await until(() => scroller.evaluate(({ scrollTop }) => scrollTop > 0));
  assert.equal(await user.chip.count(), 0);
}

before(async () => {
  world = await World.create({ files, agentFiles: { "extensions/region.js": asking } });
  world.commit();
  git("config", "user.name", "User");
  git("config", "user.email", "user@example.com");
  pi = await world.rpc();
  session = (await pi.post("/session")).id; // a worker's questions come to the page
  page = await pi.page({ session, viewport: screen, hasTouch: true, isMobile: true });
  user = await new PageDriver(world, pi, page).ready();
  finger = await fingerOn(page);
  ({ button, reply } = chatIn(page));
});
after(() => world.close());

test("a diff fills the screen, where a finger selects, notes, sends, hears of the reply and commits", async () => {
  await send(tool("write", { path: "app.js", content: code(2) }));
  await page.locator(".turn-changes").tap();
  const diffs = page.getByRole("region", { name: "Diffs" });
  const line = (number) => diffs.locator(`del[data-number="${number}"]`);
  await line(1).waitFor();
  assert.ok((await diffs.boundingBox()).height >= 0.75 * screen.height);

  await scrollWithoutSelecting(diffs);
  await line(20).tap();
  await chipSays("old line 20");
  await line(22).tap();
  await chipSays("old lines 20-22");
  await line(18).tap();
  await chipSays("old line 18");
  await button("Note").tap();
  await page.setViewportSize({ ...screen, height: 400 }); // the keyboard
  await until(async () => {
    const [noted, view] = [await line(18).boundingBox(), await diffs.boundingBox()];
    return noted.y + noted.height <= view.y + view.height;
  }, "the noted line to stay in sight");
  await page.keyboard.type("keep this\n");
  await page.setViewportSize(screen);
  await line(21).tap();
  await chipSays("old line 21");

  await user.composer.tap();
  await page.keyboard.type("and\nthis");
  assert.equal(await user.composer.inputValue(), "and\nthis");
  await send("[[wait end]] [[say All done]]");
  await button("Working…").waitFor();
  world.model.open("end");
  const replied = page.getByRole("button", { name: /^Pi has replied.*All done/ });
  await replied.waitFor();
  const got = world.model.requests.at(-1).messages.map(textOf).join("\n");
  for (const part of ["keep this", "app.js:old:18", "app.js:old:21"]) assert.ok(got.includes(part), part);

  await finger.hold(button("Undo turn"), () => page.getByRole("tooltip").getByText("Undo turn").waitFor());
  await button("Commit").tap();
  const dialog = page.getByRole("dialog");
  await dialog.getByRole("textbox").fill("Use two");
  assert.deepEqual(await dialog.boundingBox(), { x: 0, y: 0, ...screen });
  await button("Commit", dialog).tap();
  await until(() => git("log", "-1", "--format=%s") === "Use two\n");
  assert.equal(git("show", "HEAD:app.js"), code(2), "holding the Undo button has undone nothing");
  await dialog.getByRole("heading", { name: "Committed" }).waitFor();
  await page.goBack();
  await gone(dialog);
  await replied.tap();
  await reply("All done").waitFor();
});

test("a finger selects lines of a file, cells of a table and elements of an app", async () => {
  const dismiss = () => user.chip.getByRole("button", { name: /^Do not send/ }).tap();
  const text = await user.open("app.js");
  const number = (line) => text.locator(".cm-lineNumbers").getByText(line, { exact: true });
  await number("12").waitFor();
  await scrollWithoutSelecting(text.locator(".cm-scroller"));
  await number("12").tap();
  await chipSays("line 12");
  await number("9").tap();
  await chipSays("lines 9-12");
  assert.equal(await text.locator(".cm-focused").count(), 0, "no keyboard comes up");
  await dismiss();

  const grid = (await user.open("rows.csv")).locator(".dvn-scroller");
  await grid.waitFor();
  await finger.swipeUp(grid, -60); // there is nothing above to scroll to
  await grid.tap({ position: { x: 70, y: 70 } });
  await chipSays(/· A2$/);
  await grid.tap({ position: { x: 160, y: 126 } });
  await chipSays("A2:B4");
  await dismiss();

  const { app, pane, setPicking } = await openPreview(user, "site.html");
  await app.getByText("Buy").waitFor();
  await setPicking(true);
  await finger.swipeUp(pane.locator("iframe"), 60);
  await until(() => app.locator("html").evaluate(({ scrollTop }) => scrollTop > 0));
  assert.equal(await user.chip.count(), 0);
  await app.getByText("Buy").tap();
  await chipSays("button Buy");
  await app.getByText("Buy").tap();
  await chipSays("p Buy");
  await dismiss();
});

test("a question waits below the panel, then fills the screen and counts the options below", async () => {
  await pi.ask("[[say Ready to ask]]", { session });
  await user.open("app.js");
  await send("/region");
  await button("Answer").tap();
  const question = page.getByRole("dialog", { name: "Which region?" });
  const more = question.getByRole("button", { name: /^\d+ more options/ });
  await more.waitFor();
  assert.equal(await user.composer.isVisible(), false);
  await button("Conversation").tap();
  await reply("Ready to ask").waitFor();
  await button("Answer").tap();
  await question.waitFor();
  await page.goBack();
  await button("Answer").tap();

  for (const size of [{ width: 1440, height: 900 }, { width: 844, height: 390 }, screen]) {
    await page.setViewportSize(size);
    await until(async () => {
      const [cancel, counter] = [await button("Cancel").boundingBox(), await more.boundingBox()];
      return counter.y < cancel.y && cancel.y + cancel.height <= size.height;
    }, `Cancel to be in reach at ${size.width}`);
  }
  await button("Region 40").scrollIntoViewIfNeeded();
  await gone(more);
  await button("Region 40").tap();
  await page.getByText("Chose Region 40").waitFor();
});

test("Back closes the panel, also after a reload, and passes over what was closed by a button", async () => {
  await pi.ask("[[say Left behind]]", { session });
  await reply("Left behind").waitFor();
  await page.evaluate((id) => location.assign(`#session=${id}`), pi.sessionId);
  await gone(reply("Left behind"));
  await button("File panel").tap();
  await panel().waitFor();
  await page.reload();
  await panel().waitFor();
  await page.evaluate(() => history.back());
  await panel().waitFor({ state: "hidden" });
  assert.equal(chatIn(page).session(), pi.sessionId);

  await button("File panel").tap();
  await button("Back to the chat").tap();
  await page.evaluate(() => history.back());
  await reply("Left behind").waitFor();
  assert.deepEqual(world.pageErrors, []);
});
