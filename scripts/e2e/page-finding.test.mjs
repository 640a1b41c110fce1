// Finding text in stored history, copying it, and what the page says when an action fails.
import assert from "node:assert/strict";
import { after, afterEach, test } from "node:test";
import { answered, asked, called, chatIn, storeSession } from "./harness/chat.mjs";
import { until, World } from "./harness/world.mjs";

const world = await World.create();
after(() => world.close());
afterEach(() => assert.deepEqual(world.pageErrors.splice(0), []));

const filler = "a line of filler\n".repeat(6000);
const longReply = `Here it is.\n\n\`\`\`\n${filler}the buried end\n\`\`\``;
const long = storeSession(world, [asked(`${filler}end of prompt`), answered(longReply)]);
const [call, result] = called("bash", { command: "make" }, `${filler}a Needle (1) here\n${filler}`);
call.content.unshift({ type: "text", text: "I will build it." });
storeSession(world, [asked("build"), call, result, ...called("bash", { command: "ls" }, "a"), answered("built")]);
storeSession(world, [
  asked("choose"),
  ...called("bash", { command: "try" }, "the road not taken"),
  answered("first way"),
  { ...answered("second way"), after: 0 },
]);
const many = Array.from({ length: 53 }, (_, n) => storeSession(world, [asked(`common ${n}`), answered("yes")]));

const easel = await world.serve();
const context = await world.browser({ permissions: ["clipboard-read", "clipboard-write"] });

async function open(t, session) {
  const page = await easel.page({ session, context });
  t.after(() => page.close());
  const chat = chatIn(page);
  return {
    ...chat,
    hits: chat.sidebar.locator(".search-hit"),
    search: (text) => chat.sidebar.getByRole("searchbox").fill(text),
    alert: (hasText) => page.getByRole("alert").filter({ hasText }),
    /** Waits until the text is highlighted, and is neither scrolled away nor covered. */
    marked: (text) =>
      page.waitForFunction((text) => {
        const [range] = CSS.highlights.get("found") ?? [];
        if (range?.toString() !== text) return false;
        const { x, y, height } = range.getBoundingClientRect();
        return document.elementFromPoint(x + 1, y + height / 2)?.contains(range.startContainer);
      }, text),
  };
}

test("a hit is highlighted and in view, in folded steps, deep in an output and past a reply's cut", async (t) => {
  const { page, button, hits, search, marked } = await open(t, "");
  await search("needle (1)");
  await hits.click();
  await marked("Needle (1)");
  await button("bash make").click();
  await page.getByRole("button", { name: "2 steps" }).click();
  await hits.click();
  await marked("Needle (1)");

  await search("buried end");
  await hits.filter({ hasText: "buried" }).click();
  await marked("buried end");
  await page.reload();
  await marked("buried end");
});

test("a hit on another branch is one click away, and the branch changes only then", async (t) => {
  const { button, reply, hits, search, marked } = await open(t, "");
  await search("road not");
  await hits.filter({ hasText: "On another branch" }).click();
  await reply("second way").waitFor();
  await button("Switch to its branch").waitFor();
  await button("Switch to its branch").click();
  await marked("road not");
  await reply("first way").waitFor();
  assert.equal(await button("Switch to its branch").count(), 0);
});

test("results go on past fifty, and lose a session that is deleted", async (t) => {
  const { page, button, menu, hits, search } = await open(t, many[0]);
  const listed = (count) => until(async () => (await hits.count()) === count, `${count} results`);
  await search("common");
  await listed(50);
  await button("Show more results").click();
  await listed(53);
  assert.equal(await button("Show more results").count(), 0);
  await menu("Delete");
  await button("Delete", page.getByRole("dialog")).click();
  await listed(52);
});

test("Copy gives all of a reply, a code block and a prompt that came cut short, or says why not", async (t) => {
  const { page, button, reply, alert } = await open(t, long);
  async function copies(within, expected) {
    await button("Copy", within).dispatchEvent("click");
    await button("Copied", within).waitFor();
    assert.ok((await page.evaluate(() => navigator.clipboard.readText())) === expected);
  }
  await copies(page.locator(".reply + .row-foot"), longReply);
  await copies(reply(), `${filler}the buried end`);
  await page.getByRole("region", { name: "Conversation" }).press("Home");
  await copies(page.locator(".prompt"), `${filler}end of prompt`);

  const copy = () => button("Copy", page.locator(".prompt")).dispatchEvent("click");
  await page.route(/\/part\//, (route) => route.fulfill({ status: 404, json: { error: "It is gone." } }), { times: 1 });
  await copy();
  await alert("Nothing was copied. It is gone.").waitFor();
  await page.evaluate(() => Object.defineProperty(navigator, "clipboard", { value: undefined }));
  await copy();
  await alert("does not let this page use the clipboard").waitFor();
  assert.equal(world.pageErrors.splice(0).length, 2);
});

test("an action that does not handle its own failure says so too", async (t) => {
  const { page, button, box, alert } = await open(t, many[1]);
  await page.getByRole("heading", { name: "common 1" }).waitFor(); // the panel stores nothing without a session
  await page.evaluate(() => {
    Notification.requestPermission = () => Promise.reject(new Error("No notifications here."));
    Storage.prototype.setItem = () => {
      throw new Error("The storage is full.");
    };
  });
  await button("Notify me when a session needs me").click();
  await alert("No notifications here.").waitFor();
  await box.press("Control+.");
  await alert("The storage is full.").waitFor();
  assert.deepEqual(
    new Set(world.pageErrors.splice(0)),
    new Set(["Error: No notifications here.", "Error: The storage is full."]),
  );
});
