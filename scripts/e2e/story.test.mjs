// Selecting boxes and having the agent rename them, with the real Pi in a terminal and real Chromium.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { chatIn } from "./harness/chat.mjs";
import { PageDriver } from "./harness/driver.mjs";
import { reviewIn } from "./harness/review.mjs";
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

test("scripts/run --demo, without a terminal, prints its link, stays up, and goes from a selection to a commit", async (t) => {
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

  const { button, dialog, became, openChanges } = reviewIn(page);
  await page.locator(".turn-changes").waitFor();
  await chatIn(page).send("add retries");
  await page.locator(".turn-changes", { hasText: "3 files" }).click();
  await page.locator(".changes .diff-line", { hasText: "const attempts" }).click();
  const user = new PageDriver(world, undefined, page);
  await user.note("make it 5");
  await chatIn(page).send("");
  await became("make it 5", "Changed");
  await button("Send again").click();
  await page.getByPlaceholder("Add a further comment").fill("make it 7");
  await (await user.open("latency.ipynb")).getByText("timeout_ms = 200").click();
  await user.note("make it 900");
  await chatIn(page).send("");
  await became("make it 7", "Changed");
  await became("make it 900", "Changed");
  await openChanges("2 files");
  await button("Commit").click();
  await button("Write it for me").click();
  await until(async () => (await dialog.getByRole("textbox").inputValue()).startsWith("Retry failed requests\n"));
  await button("Commit", dialog).click();
  await dialog.getByText(/^Committed 5 files/).waitFor();
  const shown = execFileSync("git", ["show"], { cwd: project, encoding: "utf8" });
  assert.match(shown, /Retry failed requests.*timeout_ms = 900.*\+const attempts = 7;/s);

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
