// Session work from the page, under `serve`, where every prompt runs in a worker.
import assert from "node:assert/strict";
import { after, afterEach, test } from "node:test";
import { answered, asked, chatIn, storeSession } from "./harness/chat.mjs";
import { textOf, until, World } from "./harness/world.mjs";

const world = await World.create({
  files: { "../other/.pi/extensions/own.js": "export default () => {};" },
  settings: { compaction: { keepRecentTokens: 1 } },
  agentFiles: {
    "extensions/quiz.js": `export default (pi) => pi.registerCommand("quiz", {
      async handler(_, { ui }) {
        const answers = [await ui.confirm("Ready?", "It is short."), await ui.select("Colour", ["red", "blue"]),
          await ui.input("Pet"), await ui.editor("Poem", "roses"), await ui.input("More")];
        ui.notify(JSON.stringify(answers));
      },
    });`,
  },
});
after(() => world.close());
afterEach(() => assert.deepEqual(world.pageErrors.splice(0), []));
const stored = storeSession(world, [asked("an old question"), answered("an old answer")]);
const easel = await world.serve();
const context = await world.browser();
const chat = chatIn(await easel.page({ context }));
const { page, box, button, send, prompt, reply, link } = chat;
const prompts = () =>
  world.model.requests
    .at(-1)
    .messages.filter(({ role }) => role === "user")
    .map(textOf);
await link(stored).waitFor(); // the page has traded its token for a key

async function showStored() {
  await link(stored).click();
  await reply("an old answer").waitFor();
}

async function ask(text) {
  await send(`[[say ${text}]]`);
  await reply(text).waitFor();
  await button("Stop").waitFor({ state: "detached" });
}

test("viewing asks for nothing that would start a Pi", async () => {
  const paths = [];
  page.on("request", (request) => paths.push(`${request.method()} ${new URL(request.url()).pathname}`));
  await page.reload();
  await showStored();
  await button("Model sees").waitFor();
  assert.deepEqual(
    paths.filter((path) => /^POST|provider|command|skill/.test(path)),
    [],
  );
  assert.equal((await easel.get(`/session/${stored}`)).holder, undefined);
  await page.goBack();
});

test("a session is started, left running, reverted, forked and compacted", async (t) => {
  let first;

  await t.test("sending from the empty page creates a session, and each session keeps its own draft", async () => {
    await page.getByRole("heading", { name: "What shall we do in project?" }).waitFor();
    await ask("alpha");
    first = chat.session();
    await box.fill("unfinished");
    await link(stored).click();
    await chat.holds("");
    await page.goBack();
    await chat.holds("unfinished");
  });

  await t.test("a session out of sight is marked running, and then unread", async () => {
    await send("[[wait away]] [[say beta]]");
    await reply("waiting").waitFor();
    await link(stored).click();
    await link(first).getByRole("img", { name: "Running" }).waitFor();
    world.model.open("away");
    const unread = link(first).getByRole("img", { name: "Unread" });
    await unread.waitFor();
    await link(first).click();
    await reply("beta").waitFor();
    await showStored();
    assert.equal(await unread.count(), 0);
    await page.goBack();
  });

  await t.test(
    "revert hides later turns and can be undone; a new prompt branches, and the tree leads back",
    async () => {
      const revert = () => button("Revert to here").last().click();
      await reply("beta").waitFor();
      await revert();
      await chat.holds("[[wait away]] [[say beta]]");
      assert.equal(await reply("beta").count(), 0);
      await button("Restore").click();
      await reply("beta").waitFor();
      await box.fill("");
      await revert();
      await chat.holds("[[wait away]] [[say beta]]");
      await ask("gamma");
      assert.deepEqual(prompts(), ["[[say alpha]]", "[[say gamma]]"]);
      assert.equal(await reply("beta").count(), 0);

      await button("Branches").click();
      await page.getByRole("option", { name: "waiting beta" }).click();
      await reply("beta").waitFor();
      assert.equal(await reply("gamma").count(), 0);
    },
  );

  await t.test("a fork opens without the prompt it was made from, and can be renamed and deleted", async () => {
    await button("Fork from here").last().click();
    await chat.holds("[[wait away]] [[say beta]]");
    await reply("alpha").waitFor();
    const fork = chat.session();
    assert.notEqual(fork, first);
    assert.equal(await prompt().count(), 1);

    await chat.menu("Rename");
    await page.getByRole("textbox", { name: "Name" }).fill("<b>copy</b>");
    await page.keyboard.press("Enter");
    await link(fork).getByText("<b>copy</b>").waitFor();
    await chat.menu("Delete");
    await button("Delete").click();
    await page.getByRole("heading", { name: "What shall we do in project?" }).waitFor();
    await link(fork).waitFor({ state: "detached" });
    await page.goto(`${easel.url}/#session=${fork}`);
    await page.getByRole("heading", { name: "This session does not exist" }).waitFor();
  });

  await t.test("a compaction shows while it runs, and leaves its summary", async () => {
    await link(first).click();
    await reply("beta").waitFor();
    await chat.menu("Compact");
    await page.getByRole("dialog").getByRole("textbox").fill("wait for summary");
    await page.keyboard.press("Enter");
    await page.getByText("Compacting…").waitFor();
    world.model.open("summary");
    await page.getByRole("button", { name: "Compacted" }).click();
    await reply("A summary.").waitFor();
  });
});

test("an extension's dialogs are answered in the page, across a reload, and its notice shows", async () => {
  await showStored();
  const dialog = (name) => page.getByRole("dialog", { name });
  await send("/quiz ");
  await dialog("Ready?").getByText("It is short.").waitFor();
  await link(stored).getByRole("img", { name: "Waiting for you" }).waitFor();
  await button("Yes").click();
  await dialog("Colour").waitFor();
  await page.reload();
  await button("blue").click();
  await dialog("Pet").getByRole("textbox").fill("cat");
  await page.keyboard.press("Enter");
  await dialog("Poem").getByRole("textbox").press("End");
  await page.keyboard.type(" are");
  await button("Submit").click();
  await button("Cancel", dialog("More")).click();
  await page.getByText('[true,"blue","cat","roses are",null]').waitFor();
  assert.equal(await box.inputValue(), "");
});

test("a worker that dies is reported, not shown as busy, and its queue comes back", async () => {
  await showStored();
  await send("[[wait never]]");
  await button("Stop").waitFor();
  await easel.saying("waiting", stored);
  await easel.send("still queued", { session: stored });
  process.kill((await easel.get(`/session/${stored}`)).holder.pid, "SIGKILL");
  await until(async () => (await page.getByRole("textbox", { name: "Message" }).inputValue()) === "still queued");
  await page.locator(".mark.danger").waitFor();
  await button("Stop").waitFor({ state: "detached" });
});

test("a session starts in any folder, and says when the folder's own resources were skipped", async () => {
  await button("New session in another folder").click();
  const folder = page.getByRole("combobox", { name: "Project folder" });
  await folder.fill("~/missing");
  await folder.press("Enter");
  await page.getByRole("dialog").getByText("is not the absolute path of a folder").waitFor();
  await folder.fill("~/other");
  await folder.press("Enter");
  await page.getByRole("heading", { name: "What shall we do in other?" }).waitFor();
  await ask("elsewhere");
  await page.getByText("Pi skipped this project's own extensions").waitFor();
});

test("another Pi's session is followed, refuses a prompt, and leads to its owner's page", async () => {
  const owner = await world.rpc();
  await owner.ask("[[say mine]]");
  await link(owner.sessionId).click();
  await page.getByText("Another Pi owns this session").waitFor();
  await owner.ask("[[say still mine]]");
  await reply("still mine").waitFor();
  await send("let me in");
  await page.getByRole("alert").getByText(String(owner.pid)).waitFor();
  await chat.holds("let me in");
  await button("Open its page").click();
  await until(() => page.url() === `${owner.url}/#session=${owner.sessionId}`);
  await ask("welcome");
});
