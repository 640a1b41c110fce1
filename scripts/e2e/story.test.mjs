// Selecting boxes and having the agent rename them, with the real Pi in a terminal and real Chromium.
import assert from "node:assert/strict";
import { test } from "node:test";
import { chatIn } from "./harness/chat.mjs";
import { PageDriver } from "./harness/driver.mjs";
import { assertRenamed, files, labelsIn, renameThese, selectTheBoxes } from "./harness/story.mjs";
import { root, until, World } from "./harness/world.mjs";

async function openEasel(t) {
  const world = await World.for(t, { files });
  const pi = await world.terminal();
  pi.type("before the page [[say Said in the terminal]]");
  await pi.sees(/^ Said in the terminal/m);
  pi.type("/easel");
  const [link] = await pi.sees(/http:\S+#token=\S+/);
  const page = await (await world.browser()).newPage();
  await page.goto(link);
  const reply = (text) => page.locator("[data-role=assistant]").getByText(text);
  await reply("Said in the terminal").waitFor();
  assert.ok(!page.url().includes(pi.token));
  return { world, pi, page, reply };
}

test("select three boxes, ask from the page, and watch the reply stream while the drawing changes", async (t) => {
  const { world, pi, page, reply } = await openEasel(t);
  await selectTheBoxes(page);
  await chatIn(page).send(`${renameThese} [[wait rest]] [[say All renamed]]`);

  await reply("waiting").waitFor();
  await assertRenamed(world);
  await page.getByTestId("mention").getByText("main · 3 elements").waitFor();
  world.model.open("rest");
  await reply("waiting All renamed").waitFor();
  await pi.sees('@"main · 3 elements" rename these');
  await pi.sees("waiting All renamed");
  assert.deepEqual(world.pageErrors, []);
});

test("select in the browser, ask from the terminal, and stop from either", async (t) => {
  const { world, pi, page, reply } = await openEasel(t);
  await selectTheBoxes(page);
  pi.type(`${renameThese} [[wait never]]`);
  await reply("waiting").waitFor();
  await assertRenamed(world);
  const stop = page.getByRole("button", { name: "Stop", exact: true });
  await stop.click();
  await pi.sees(/aborted/i);
  await stop.waitFor({ state: "hidden" });

  await chatIn(page).send("from the page [[wait never]]");
  await pi.sees(/from the page.*waiting/s);
  pi.keys("Escape");
  await stop.waitFor({ state: "hidden" });
  assert.equal((await pi.messages()).at(-1).info.error.name, "MessageAbortedError");
});

test("on a phone the composer stays in reach of a selection", async (t) => {
  const world = await World.for(t, { files });
  const page = await (await world.rpc()).page({ viewport: { width: 390, height: 800 } });
  await selectTheBoxes(page);
  const { box, button } = chatIn(page);
  await box.fill(renameThese);
  await button("Send").click();
  await assertRenamed(world);
});

test("scripts/run --demo, without a terminal, prints its link, stays up and acts on the selection", async (t) => {
  const world = await World.for(t);
  const env = { ...process.env, PI_CODING_AGENT_DIR: world.agentDir, TMPDIR: world.dir };
  const demo = world.spawn(`${root}/scripts/run`, ["--demo"], { env, stdio: ["ignore", "pipe", "pipe"] });
  await until(() => demo.output.includes("Demo:"), "the build");
  const [, project, link] = await until(
    () => demo.output.match(/ in (\S+) .*Easel: (\S+)\n/s),
    () => demo.output,
  );
  const page = await (await world.browser()).newPage();
  await page.goto(link);
  await selectTheBoxes(page);
  await chatIn(page).send("rename these to Shop, Orders, Stock");
  await page.getByText("Scripted demo model, not an AI.").first().waitFor();
  await until(() => labelsIn(world.read(`${project}/main.excalidraw`)).join() === "Shop,Orders,Stock");

  const button = (name) => page.getByRole("button", { name, exact: true });
  const client = () => world.read(`${project}/src/client.js`);
  const original = client();
  await page.locator(".turn-changes").waitFor();
  await chatIn(page).send("add retries");
  await page.locator(".turn-changes", { hasText: "3 files" }).click();
  await page.locator(".changes .diff-line", { hasText: "const attempts" }).click();
  await new PageDriver(world, undefined, page).note("make it 5");
  await chatIn(page).send("");
  await until(() => client().includes("const attempts = 5;"));
  await page.locator(".turn-changes", { hasText: "1 file, +1 −1" }).waitFor();
  await button("Whole session").click();
  await page.locator(".changes:visible nav").getByText("main.excalidraw").waitFor();
  await page.locator(".changes:visible nav").getByText("src/client.js").click();
  await button("Undo file src/client.js").click();
  await until(() => client() === original);

  demo.kill("SIGTERM");
  assert.deepEqual(await demo.exited, [0, null]);
  await until(
    () =>
      fetch(new URL(link).origin).then(
        () => false,
        () => true,
      ),
    "the sidecar to end",
  );
});
