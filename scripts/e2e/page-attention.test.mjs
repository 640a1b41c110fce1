// One page for several projects: who needs the user, in two tabs and across reloads.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { answered, asked, chatIn, storeSession } from "./harness/chat.mjs";
import { until, World } from "./harness/world.mjs";

const gate = `export default (pi) => pi.registerCommand("gate", { handler: (_, { ui }) => ui.confirm("Deploy?", "") });`;

/** Waits until a tab lists these sessions, in this order, and its title has the count. */
async function lists({ page, sidebar }, needsYou, running = []) {
  const idsIn = (name) =>
    sidebar
      .getByRole("region", { name })
      .getByRole("link")
      .evaluateAll((links) => links.map(({ hash }) => hash.replace("#session=", "")));
  const wanted = JSON.stringify([needsYou, running, needsYou.length]);
  let found;
  await until(
    async () => {
      const count = Number(/^\((\d+)\)/.exec(await page.title())?.[1] ?? 0);
      found = JSON.stringify([await idsIn("Needs you"), await idsIn("Running"), count]);
      return found === wanted;
    },
    () => `${wanted}, not ${found}`,
  );
}

test("typing starts a Pi, and every tab shows who is running and who needs the user", async (t) => {
  const world = await World.for(t, { files: { "../other/a.txt": "" }, agentFiles: { "extensions/gate.js": gate } });
  const old = storeSession(world, [asked("an old question"), answered("an old answer")]);
  const easel = await world.serve();
  const context = await world.browser();
  const one = chatIn(await easel.page({ context }));
  const warmed = [];
  context.on("request", (request) => warmed.push(...(/session\/(.*)\/warm$/.exec(request.url())?.slice(1) ?? [])));

  // The empty page gets its session during the typing, and loses no key to that.
  await one.box.pressSequentially("[[wait tests]] Run the tests");
  await one.holds("[[wait tests]] Run the tests");
  await until(() => warmed.length > 0);
  const slow = one.session();
  await one.box.press("Enter");
  await one.reply("waiting").waitFor();
  await one.link(old).click();
  await one.reply("an old answer").waitFor();
  const two = chatIn(await easel.page({ context, session: old }));
  await lists(two, [], [slow]);
  assert.deepEqual(warmed, [slow]);

  const create = async (title, directory) => (await easel.post("/session", { title, directory })).id;
  const dying = await create("Migrate the database", world.project);
  const asking = await create("Release", join(world.project, "../other"));
  await easel.send("[[wait never]]", { session: dying });
  await easel.saying("waiting", dying);
  await lists(one, [], [slow, dying]);
  process.kill((await easel.get(`/session/${dying}`)).holder.pid, "SIGKILL");
  const sent = easel.send("/gate", { session: asking });
  await lists(one, [asking, dying], [slow]);
  world.model.open("tests");
  await lists(one, [asking, dying, slow]);
  await two.page.reload();
  await lists(two, [asking, dying, slow]);
  await two.link(dying).getByRole("img", { name: "Failed" }).waitFor();

  // A question stays until it is answered, and the others until they are read.
  await two.page.keyboard.press("Control+j");
  await two.button("Yes").waitFor();
  await two.page.keyboard.press("Control+j");
  await lists(one, [asking, slow]);
  await one.button("Mark all as read").click();
  await lists(two, [asking]);
  await two.page.keyboard.press("Control+j");
  await two.button("Yes").click();
  await sent;
  await one.page.reload();
  await one.link(asking).waitFor();
  for (const tab of [one, two]) await lists(tab, []);

  await one.box.pressSequentially("and now");
  await until(() => warmed.length > 1);
  assert.deepEqual(warmed, [slow, old]);
  assert.deepEqual(world.pageErrors, []);
});
