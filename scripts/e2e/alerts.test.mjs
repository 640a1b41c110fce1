// Being called away from the desk: Web Push from a real Pi, the service worker, and read marks that all browsers share.
import assert from "node:assert/strict";
import { after, afterEach, test } from "node:test";
import { answered, asked, chatIn, storeSession } from "./harness/chat.mjs";
import { startPushService, withSubscription } from "./harness/push.mjs";
import { tool, until, World } from "./harness/world.mjs";

const gate = `export default (pi) => pi.on("tool_call", async ({ toolName, input }, { ui }) =>
  toolName === "write" && !(await ui.confirm("Allow?", input.path)) ? { block: true } : undefined);`;
const world = await World.create({ files: { "a.txt": "a\n" }, agentFiles: { "extensions/gate.js": gate } });
after(() => world.close());
afterEach(() => assert.deepEqual(world.pageErrors.splice(0), []));
world.commit();
const [read, unread] = ["read", "unread"].map((name) => storeSession(world, [asked(name), answered(`${name} reply`)]));
const service = await startPushService(world);
const easel = await world.serve();
const { id: session } = await easel.post("/session", { title: "Release" });

const bell = (page) => page.locator("nav button[aria-pressed]:has([class*=lucide-bell])");
const write = (path) => tool("write", { path, content: "one\ntwo\n" });
const bodyOf = async (device) => (await device.next()).message.body;

async function answer(label) {
  const { id } = await until(async () => (await easel.get("/question"))[0]);
  await easel.post(`/question/${id}/reply`, { answers: [[label]] });
}

/** Chromium's headless shell shows no notifications, so the worker only notes them. */
async function workerOf(context) {
  const worker = context.serviceWorkers()[0] ?? (await context.waitForEvent("serviceworker"));
  await worker.evaluate(() => {
    self.shown = [];
    registration.showNotification = async (title, options) => self.shown.push({ title, ...options });
  });
  const shown = (count) =>
    until(async () => {
      const all = await worker.evaluate(() => self.shown);
      return all.length >= count && all;
    }, "a notification");
  const click = (data) =>
    worker.evaluate(async (data) => {
      const done = [];
      WindowClient.prototype.focus = async () => done.push("focus"); // only a real click may do these two
      clients.openWindow = async (url) => done.push(url);
      const notification = { data, close: () => done.push("close") };
      await new Promise((waitUntil) =>
        dispatchEvent(Object.assign(new Event("notificationclick"), { notification, waitUntil })),
      );
      return done;
    }, data);
  return { shown, click };
}

test("with no page open, a session that asks, finishes or fails is pushed, whatever other services answer", async () => {
  const phone = service.device();
  const gone = service.device((response) => response.writeHead(410).end());
  const busy = service.device((response, at) => response.writeHead(at ? 201 : 429, { "Retry-After": "0" }).end());
  const silent = service.device(() => {});
  const { publicKey } = await easel.get("/api/easel/push");
  for (const { subscription } of [silent, gone, busy, phone]) await easel.post("/api/easel/push", subscription);

  await easel.send(`${write("b.txt")} [[say **Released**.]]`, { session });
  const question = await phone.next();
  const message = { title: "Release", body: "Waiting for you: Allow? b.txt", reason: "asking" };
  assert.deepEqual(question.message, { ...message, sessionID: session, tag: session });
  assert.equal(question.sender, publicKey);
  assert.deepEqual([await bodyOf(busy), await bodyOf(busy)], [message.body, message.body]);
  await answer("Yes");
  const finish = await phone.next();
  assert.deepEqual([finish.message.body, finish.topic], ["Finished: 1 file, +2 −0\nReleased.", question.topic]);

  await easel.send(tool("bash", { command: "echo started; sleep 100" }), { session });
  await until(async () => JSON.stringify(await easel.messages(session)).includes("started\\n"));
  await easel.post(`/api/easel/session/${session}/stop`);
  await until(async () => (await easel.get("/api/easel/attention")).length === 0, "a Stop to need nobody");
  await easel.send("[[fail 400]]", { session });
  assert.equal(await bodyOf(phone), "Failed: 400: scripted failure");

  await easel.api("PUT", "/api/easel/setup", { command: "exit 3" });
  const task = await easel.post("/session", { task: true });
  assert.equal(await bodyOf(phone), "The set-up has failed: exit 3");
  await easel.api("DELETE", `/session/${task.id}`);
  await until(() => silent.received.length === 4, "each push to be offered to the silent service");
  assert.equal(gone.received.length, 1);
  for (const { subscription } of [silent, busy, phone]) await easel.api("DELETE", "/api/easel/push", subscription);
});

test("the bell subscribes in the page's language, and the worker shows a push and opens its session", async () => {
  const phone = service.device();
  const context = await world.browser({ locale: "pt-BR", permissions: ["notifications"] });
  await context.addInitScript(withSubscription, phone.subscription);
  const page = await easel.page({ context, session });
  const subscribed = page.waitForResponse((r) => r.url().endsWith("/push") && r.request().method() === "POST");
  await bell(page).click();
  await subscribed;
  const worker = await workerOf(context);

  // The page shows the question, and is hidden for the reply.
  const confirmed = page.getByRole("button", { name: "Sim" }).or(page.getByRole("button", { name: "Yes" }));
  await easel.send(`${write("c.txt")} [[say Pronto.]]`, { session });
  await confirmed.waitFor();
  // A push for the question would come before that of a session which finishes later.
  const other = await easel.post("/session");
  await easel.send("[[say Outra.]]", { session: other.id });
  assert.equal(await bodyOf(phone), "Terminou: Outra.");
  await easel.api("DELETE", `/session/${other.id}`);
  const hidden = page.waitForResponse((r) => r.url().endsWith("/viewing") && !r.request().postDataJSON().sessionID);
  await page.evaluate(() => {
    Object.defineProperty(document, "hidden", { value: true });
    document.dispatchEvent(new Event("visibilitychange"));
  });
  await hidden;
  await answer("No");
  const { message } = await phone.next();
  assert.equal(message.body, "Terminou: Pronto.");

  const devtools = await context.newCDPSession(page);
  const registered = new Promise((resolve) => {
    devtools.on("ServiceWorker.workerRegistrationUpdated", ({ registrations: [first] }) => first && resolve(first));
  });
  await devtools.send("ServiceWorker.enable");
  const { registrationId } = await registered;
  const push = (data) => devtools.send("ServiceWorker.deliverPushMessage", { origin: easel.url, registrationId, data });
  await push(JSON.stringify(message));
  await worker.shown(1);
  await push("no JSON");
  const shown = await worker.shown(2);
  const lines = shown.map(({ title, body, tag }) => [title, body, tag]);
  assert.deepEqual(lines, [
    ["Release", message.body, session],
    ["Easel", undefined, "easel"],
  ]);

  await page.goto(`${easel.url}/#session=${read}`);
  assert.deepEqual(await worker.click(shown[0].data), ["close", "focus"]);
  await page.waitForURL(`**/#session=${session}`);
  assert.deepEqual(await page.evaluate(() => caches.keys()), []);
  assert.equal(
    await page.evaluate(() => navigator.serviceWorker.getRegistration("/")),
    undefined,
    "no worker controls the page",
  );
  const unsubscribed = page.waitForResponse((r) => r.url().endsWith("/push") && r.request().method() === "DELETE");
  await bell(page).click();
  assert.equal((await unsubscribed).status(), 204);
  await page.goto(`${easel.url}/icons/app-192.png`);
  assert.deepEqual(await worker.click(shown[0].data), ["close", `/#session=${session}`]);
  await context.close();
});

test("a released browser's marks and bell go on working, for every device, and two tabs notify once", async () => {
  const { time } = await easel.get(`/session/${read}`);
  const desk = await world.browser({ permissions: ["notifications"] });
  await desk.addInitScript(withSubscription, service.device().subscription);
  const first = await desk.newPage();
  await first.goto(`${easel.url}/icons/app-192.png`);
  await first.evaluate(
    (items) => {
      for (const [name, state] of Object.entries(items))
        localStorage.setItem(name, JSON.stringify({ state, version: 0 }));
    },
    { "easel.seen": { since: 1, times: { [read]: time.updated } }, "easel.alerts": { enabled: true } },
  );
  await first.goto(easel.link(read));
  const worker = await workerOf(desk);
  const second = chatIn(await easel.page({ context: desk, session: read }));
  const needsYou = second.sidebar.getByRole("region", { name: "Needs you" });
  await needsYou.getByRole("link", { name: "unread reply" }).waitFor();

  await easel.send(write("d.txt"), { session });
  await needsYou.getByRole("link", { name: "Allow? d.txt" }).waitFor();
  await worker.shown(1);
  await answer("Yes");
  await needsYou.getByRole("link", { name: "1 file, +2 −0" }).waitFor();
  const bodies = (await worker.shown(2)).map(({ body }) => body);
  assert.deepEqual(bodies, ["Waiting for you: Allow? d.txt", "Finished: 1 file, +2 −0\nok"]);
  // That bell had not agreed to a push service.
  assert.deepEqual(await first.evaluate(() => [localStorage["test.subscribed"], localStorage["easel.seen"]]), [
    undefined,
    undefined,
  ]);

  await second.sidebar.getByRole("searchbox").fill("reply");
  await second.button("Needs you: 2").waitFor();
  const phone = chatIn(await easel.page({ session: read, viewport: { width: 390, height: 720 } }));
  await phone.button("Needs you: 2").click();
  await phone.page.waitForURL(`**/#session=${unread}`);
  await second.button("Needs you: 1").waitFor();
});

test("a host whose terminal has gone pushes the end of its last worker, and stays for the click", async () => {
  const phone = service.device();
  const pi = await world.rpc();
  await pi.post("/api/easel/push", phone.subscription);
  const { id } = await pi.post("/session");
  await pi.send("[[wait away]]", { session: id });
  await pi.saying("waiting", id);
  pi.child.kill();
  await pi.child.exited;
  world.model.open("away");
  assert.equal(await bodyOf(phone), "Finished: waiting ok");
  await chatIn(await pi.page({ session: id }))
    .reply("waiting ok")
    .waitFor();
  assert.equal(phone.received.length, 1); // the other sidecar only follows this session
});

test("the manifest names icons of the right size, which the page's policy lets load", async () => {
  const page = await easel.page({ session: read });
  const devtools = await page.context().newCDPSession(page);
  const { errors, data } = await devtools.send("Page.getAppManifest");
  const { display, icons } = JSON.parse(data);
  assert.deepEqual([errors, display], [[], "standalone"]);
  const sizes = await page.evaluate(
    (sources) =>
      Promise.all(
        [...sources, document.querySelector("[rel=apple-touch-icon]").href].map(async (src) => {
          const image = Object.assign(new Image(), { src });
          await image.decode();
          return `${image.width}x${image.height}`;
        }),
      ),
    icons.map(({ src }) => src),
  );
  assert.deepEqual(sizes, [...icons.map(({ sizes }) => sizes), "180x180"]);
});
