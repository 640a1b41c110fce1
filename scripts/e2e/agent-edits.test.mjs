import assert from "node:assert/strict";
import { after, test } from "node:test";
import { checklist, startFixture, update } from "./bridge-fixture.mjs";
import { tool, until } from "./harness/world.mjs";

const { world, pi, newTab, fromPi, stored } = await startFixture();
after(async () => {
  await world.close();
  assert.deepEqual(world.pageErrors, []);
});

const { page, item, button, open, send } = await newTab({ after() {} });
const frontTab = () => page.getByRole("tab", { selected: true }).innerText();
const show = (session) => page.evaluate((id) => location.assign(`#session=${id}`), session);

test("an edit can be undone from its card after a reload and a change on disk", async () => {
  await open("undo.checklist", checklist("milk", "eggs"));
  await send(update(undefined, "milk", { text: "cream" }));
  assert.equal(stored("undo.checklist"), "cream eggs");
  world.write("undo.checklist", world.read("undo.checklist").replace(/("text": ?)"eggs"/, '$1"rice"'));
  await page.reload();
  await item("rice").waitFor();
  await button("Undo edit").waitFor();
  await button("Undo this edit").click();
  await until(() => stored("undo.checklist") === "milk rice");
  await button("Undo this edit").waitFor({ state: "detached" });
  await item("milk").waitFor();
});

test("another browser undoes and redoes an edit, and knows what the agent has seen", async (t) => {
  await open("shared.checklist", checklist("milk", "eggs"));
  await send(tool("surface_read", { path: "shared.checklist" }));
  await send(update(undefined, "milk", { text: "tea" }));
  const other = await newTab(t);
  await other.button("Undo this edit").last().dblclick();
  await other.item("milk").waitFor();
  assert.equal(stored("shared.checklist"), "milk eggs");
  await button("Redo this edit").last().click();
  await other.item("tea").waitFor();

  await other.box("eggs").click();
  await until(() => stored("shared.checklist") === "tea +eggs");
  const { results } = await other.send(update("shared.checklist", "eggs", { done: false }));
  assert.match(results[0], /^conflict/);
});

test("the edits, read values and reverts that release 0.1.0 kept in the browser go to the host", async (t) => {
  const { id: session } = await pi.post("/session");
  const easel = `/api/easel/session/${session}`;
  const { info } = await pi.ask(tool("write", { path: "reverted.txt", content: "the agent's" }), { session });
  const { undoID } = await pi.post(`${easel}/undo`, { messageID: info.parentID });
  await pi.post(`/session/${session}/revert`, { messageID: info.parentID });
  const path = world.write("old.checklist", checklist("tea"));
  const old = await newTab(t, { session });
  await old.page.evaluate(
    async ({ session, undoID, path, before, after }) => {
      const store = (database, name, items) =>
        new Promise((resolve) => {
          const opening = indexedDB.open(database);
          opening.onupgradeneeded = () => {
            const objects = opening.result.createObjectStore(name);
            for (const [key, value] of Object.entries(items)) objects.put(value, key);
          };
          opening.onsuccess = () => resolve(opening.result.close());
        });
      const list = [{ id: "e1", sessionId: session, path, size: 1 }];
      await store("easel-edits.1", "edits", { list, e1: { before, after } });
      const key = `${session} ${path}`;
      await store("easel-seen", "ledgers", { recent: [key], [key]: new Map([["tea", "as read"]]) });
      localStorage.setItem("easel.revert-undos", JSON.stringify({ state: { [session]: [undoID] }, version: 1 }));
    },
    { session, undoID, path, before: checklist("milk"), after: checklist("tea") },
  );
  await old.page.reload();
  const left = async () => [...(await indexedDB.databases()).map(({ name }) => name), ...Object.keys(localStorage)];
  await until(async () => !/easel-edits|easel-seen|revert-undos/.test(await old.page.evaluate(left)));

  const { values } = await pi.post(`${easel}/seen?${new URLSearchParams({ path })}`);
  await pi.post(`${easel}/undo`, { editID: "e1" });
  await pi.post(`/session/${session}/unrevert`);
  assert.deepEqual(
    [values, stored("old.checklist"), world.read("reverted.txt")],
    [{ tea: "as read" }, "milk", "the agent's"],
  );
});

test("the agent's calls leave the keyboard in a half-typed cell", async () => {
  world.write("other.checklist", checklist("milk"));
  await open("typed.csv", "a,b\n1,2\n");
  await page.getByTestId("glide-cell-1-1").waitFor({ state: "attached" });
  await page.locator(".dvn-scroller").click({ position: { x: 70, y: 70 } });
  await until(() => page.evaluate(() => document.activeElement.closest("canvas") !== null));
  await page.keyboard.press("Enter");
  await page.locator("textarea:focus, input:focus").waitFor();
  await page.keyboard.type("hal");
  const opening = tool("surface_open", { path: "other.checklist" });
  const { results } = await fromPi(`${opening} ${update(undefined, "milk", { text: "tea" })}`);
  assert.match(results[0], /^Opened.*not in front/s);
  assert.equal(stored("other.checklist"), "tea");
  assert.equal(await frontTab(), "typed.csv");
  await page.keyboard.type("f");
  await page.keyboard.press("Enter");
  await until(() => world.read("typed.csv").includes("half"));
});

test("the tools work while the page shows another session, and an opened file waits for the user's return", async () => {
  await open("near.csv", "a,b\n1,2\n");
  world.write("far.csv", "a,b\n1,2\n");
  const other = (await pi.post("/session")).id;
  const moved = page.waitForRequest((request) => request.url().includes("/ops?") && request.url().includes(other));
  await show(other);
  await moved;
  const box = { op: "add", payload: { type: "rectangle", text: "Auth" } };
  const { results } = await fromPi(
    [
      update("far.csv", "A2", { value: "9" }),
      tool("surface_read", {}),
      tool("surface_open", { path: "far.excalidraw" }),
      tool("surface_apply", { ops: [box] }),
    ].join(" "),
  );
  assert.equal(world.read("far.csv"), "a,b\n9,2\n");
  assert.match(results[1], /far.csv/);
  assert.match(world.read("far.excalidraw"), /Auth/);
  assert.equal(await frontTab(), "near.csv");

  await show(pi.sessionId);
  await page.getByRole("tabpanel", { name: "far.excalidraw" }).locator("canvas").first().waitFor();
});

test("an edit during which the sidecar dies is reported as unknown", async () => {
  await open("dying.checklist", checklist("milk"));
  await page.route("**/settle", (route) =>
    route.request().postData().includes('"changed"') ? process.kill(pi.sidecarPid, "SIGKILL") : route.continue(),
  );
  await pi.command({ type: "prompt", message: update("dying.checklist", "milk", { text: "tea" }) });
  const lastMessage = () => JSON.stringify(world.model.requests.at(-1).messages.at(-1));
  await until(() => lastMessage().includes("the sidecar stopped"));
  assert.match(lastMessage(), /unknown: .*read before retrying/);
  assert.equal(stored("dying.checklist"), "tea");
});
