// How a browser gets in, stays in and is put out. The stand-in and the proxy are the test's own servers.
import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer, request } from "node:http";
import { test } from "node:test";
import { chatIn } from "./harness/chat.mjs";
import { alive, binary, until, World } from "./harness/world.mjs";

const signedIn = (page) => chatIn(page).button("Model sees").waitFor();
const locked = (page) => page.getByRole("heading", { name: "This page needs its link" }).waitFor();
const storedKey = (page) => page.evaluate(() => JSON.parse(localStorage.getItem("easel.key")).key);
const statusWith = async (url, secret) =>
  (await fetch(`${url}/session`, { headers: { authorization: `Bearer ${secret}` } })).status;

async function listen(world, port, handle) {
  const server = createServer(handle);
  await once(server.listen(port, "127.0.0.1"), "listening");
  world.onClose(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

function forward(incoming, outgoing, url) {
  const { pathname, search } = new URL(incoming.url, url);
  const { method, headers } = incoming;
  const upstream = request(url + pathname + search, { method, headers }, (answer) =>
    answer.on("error", () => outgoing.destroy()).pipe(outgoing.writeHead(answer.statusCode, answer.headers)),
  );
  outgoing.on("close", () => upstream.destroy());
  incoming.pipe(upstream.on("error", () => outgoing.destroy()));
}

test("a program that takes the port while the sidecar is down gets no secret from any tab, and serves it no code", async (t) => {
  const world = await World.for(t);
  const pi = await world.rpc();
  const context = await world.browser();
  const tabs = [await pi.page({ context }), await pi.page({ context })];
  for (const tab of tabs) await signedIn(tab);
  const key = await storedKey(tabs[0]);

  process.kill(pi.pid, "SIGSTOP"); // so that it starts no sidecar before the port is taken
  process.kill(pi.sidecarPid, "SIGKILL");
  for (const tab of tabs) await tab.getByText("Connection lost").waitFor();
  const received = [];
  const assertOnlyChallenges = () => {
    for (const seen of received) assert.deepEqual(seen, { path: "/api/easel/challenge", authorization: undefined });
  };
  let answer = (_, outgoing) => outgoing.writeHead(503).end();
  await listen(world, new URL(pi.url).port, (incoming, outgoing) => {
    received.push({ path: incoming.url.split("?")[0], authorization: incoming.headers.authorization });
    answer(incoming, outgoing);
  });
  await chatIn(tabs[0]).button("Settings").click(); // whose code is not loaded yet, and could read the key
  await chatIn(tabs[1]).send("for Easel only");
  await until(() => received.length > 3);
  assertOnlyChallenges();
  answer = (_, outgoing) => outgoing.end(JSON.stringify({ address: new URL(pi.url).host, proof: "00" }));
  for (const tab of tabs) await locked(tab);

  process.kill(pi.pid, "SIGCONT");
  const moved = await until(() => world.instances().find(({ url, sessionId }) => sessionId && url !== pi.url));
  answer = (incoming, outgoing) => forward(incoming, outgoing, moved.url);
  const before = received.length;
  await until(() => received.length > before + 3);
  assertOnlyChallenges();
  assert.equal(await statusWith(moved.url, key), 401);
  assert.equal(await statusWith(moved.url, pi.token), 401);
  assert.equal(await statusWith(moved.url, moved.token), 200);
});

test("a token left by an older page becomes a key, which outlasts a crash and an outdated link", async (t) => {
  const world = await World.for(t);
  const pi = await world.rpc();
  const origins = [{ origin: pi.url, localStorage: [{ name: "easel.secret", value: pi.token }] }];
  const page = await (await world.browser({ storageState: { cookies: [], origins } })).newPage();
  await page.goto(pi.url);
  await signedIn(page);
  assert.doesNotMatch(await page.evaluate(() => JSON.stringify(localStorage)), new RegExp(pi.token));
  assert.equal(await statusWith(pi.url, pi.token), 200);

  process.kill(pi.pid, "SIGSTOP");
  process.kill(pi.sidecarPid, "SIGKILL");
  await page.getByText("Connection lost").waitFor();
  await chatIn(page).button("Settings").click();
  process.kill(pi.pid, "SIGCONT");
  await page.getByRole("dialog", { name: "Settings" }).waitFor(); // its code has waited for the host
  await page.goto(`${pi.url}/?again#token=outdated`);
  await signedIn(page);
});

for (const remember of [false, true]) {
  test(`with remember ${remember}, a bookmark ${remember ? "works" : "is locked"} once the host has ended`, async (t) => {
    const world = await World.for(t, { easel: { remember } });
    const first = await world.rpc();
    const context = await world.browser();
    await signedIn(await first.page({ context }));
    await world.spawn(binary, ["stop"]).exited;
    first.child.kill();
    await until(() => !alive(first.pid) && !alive(first.sidecarPid));

    const port = Number(new URL(first.url).port);
    world.write(`${world.agentDir}/easel/settings.json`, JSON.stringify({ port, remember }));
    await world.rpc();
    const page = await context.newPage();
    await page.goto(first.url);
    await (remember ? signedIn : locked)(page);
  });
}

test("a phone on a plain-HTTP origin chats, and Sign out everywhere locks it and renews the link", async (t) => {
  const origin = "http://easel.test";
  const world = await World.for(t, { easel: { allowOrigin: origin } });
  const pi = await world.terminal();
  pi.type("/easel qr");
  await pi.sees(`Scan this to open ${origin}.`);
  assert.match(pi.screen(), /█{40}/);

  const server = await listen(world, 0, (incoming, outgoing) => forward(incoming, outgoing, pi.url));
  const phone = await (await world.browser({ proxy: { server } })).newPage();
  await phone.goto(pi.link().replace(pi.url, origin));
  assert.equal(await phone.evaluate(() => crypto.subtle), undefined);
  await signedIn(phone);
  await phone.reload();
  await chatIn(phone).send("[[say from the phone]]");
  await chatIn(phone).reply("from the phone").waitFor();
  const key = await storedKey(phone);

  const { page, button } = chatIn(await pi.page());
  await button("Settings").click();
  await button("Devices").click();
  await button("Sign out everywhere").click();
  await button("Sign out").click();
  await locked(page);
  await locked(phone);
  for (const secret of [key, pi.token]) assert.equal(await statusWith(pi.url, secret), 401);

  pi.type("/easel link");
  const [link] = await pi.sees(/http:\S+#token=\S+/);
  await page.goto(link);
  await chatIn(page).reply("from the phone").waitFor();
  assert.deepEqual(world.pageErrors, []);
});
