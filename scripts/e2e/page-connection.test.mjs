// What the page says when it cannot reach Easel, and how it catches up. A proxy in the test stands for the network.
import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer, request } from "node:http";
import { after, test } from "node:test";
import { chatIn } from "./harness/chat.mjs";
import { textIn, until, World } from "./harness/world.mjs";

const world = await World.create();
after(() => world.close());
const pi = await world.rpc();

/** Opens the page through a proxy, whose `mode` may be set to "down", or to "buffer" or "forget" for the stream. */
async function throughProxy(t, mode) {
  const server = createServer((incoming, outgoing) => {
    if (proxy.mode === "down") return outgoing.destroy();
    const { method, url, headers } = incoming;
    if (proxy.mode === "forget") delete headers["last-event-id"];
    const upstream = request(pi.url + url, { method, headers }, (response) => {
      if (proxy.mode === "buffer" && url === "/global/event") return;
      response.pipe(outgoing.writeHead(response.statusCode, response.headers));
    });
    outgoing.on("close", () => upstream.destroy());
    incoming.pipe(upstream.on("error", () => outgoing.destroy()));
  });
  const proxy = {
    mode,
    become(next) {
      proxy.mode = next;
      server.closeAllConnections();
    },
  };
  await once(server.listen(0, "127.0.0.1"), "listening");
  const page = await (await world.browser()).newPage();
  t.after(() => page.close().then(() => server.close().closeAllConnections()));
  await page.goto(pi.link().replace(pi.url, `http://127.0.0.1:${server.address().port}`));
  return { proxy, ...chatIn(page) };
}

test("without its secret the page says how to get in, and the link then works in the same tab", async (t) => {
  const page = await (await world.browser()).newPage();
  t.after(() => page.close());
  await page.goto(pi.url);
  await page.getByRole("heading", { name: "This page needs its link" }).waitFor();
  await page.getByText("/easel").waitFor();
  await page.goto(pi.link(""));
  await chatIn(page).button("Model sees").waitFor();
  assert.equal(page.url(), `${pi.url}/#session=${pi.sessionId}`);
});

test("a lost connection shows instead of busy, and the page catches up with or without the missed events", async (t) => {
  const { page, proxy, button, send, reply } = await throughProxy(t);
  const lost = page.getByRole("alert").getByText("Connection lost");
  await send("[[stream 100000 20]]");
  await reply("<2:").waitFor();
  for (const next of ["up", "forget"]) {
    proxy.become("down");
    await lost.waitFor();
    assert.equal(await button("Stop").count(), 0);
    assert.equal(
      await page
        .getByText("Working…")
        .or(page.getByRole("img", { name: "Running" }))
        .count(),
      0,
    );
    const missed = `<${(await reply().textContent()).split(" ").length + 5}:`;
    await pi.saying(missed);
    proxy.become(next);
    await reply(missed).waitFor();
    assert.equal(await lost.count(), 0);
  }
  const shown = await reply().textContent();
  await button("Stop").click();
  await reply("Stopped").waitFor();
  const stored = textIn((await pi.messages()).at(-1));
  assert.equal(shown, stored.slice(0, shown.length));
});

test("a tab that was offline while the sidecar restarted catches up by itself", async (t) => {
  const { page, reply, send } = chatIn(await pi.page());
  t.after(() => page.close());
  await send("[[say before the gap]]");
  await reply("before the gap").waitFor();
  await page.context().setOffline(true);
  await page.getByText("Connection lost").waitFor();
  process.kill(pi.sidecarPid, "SIGKILL");
  await until(async () => (await pi.get(`/session/${pi.sessionId}`)).holder.here);
  await pi.ask("[[say in the gap]]");
  await page.context().setOffline(false);
  await reply("in the gap").waitFor();
  await pi.ask("[[say after the gap]]");
  await reply("after the gap").waitFor();
  assert.equal(await reply("the gap").count(), 3);
});

test("a proxy that buffers the stream is named, and the chat still works", async (t) => {
  const { page, proxy, send, reply } = await throughProxy(t, "buffer");
  const buffering = page.getByRole("alert").getByText("A proxy is buffering the event stream");
  await send("[[say late but here]]");
  await buffering.waitFor();
  await reply("late but here").waitFor();
  proxy.become("up");
  await until(async () => (await page.getByRole("alert").count()) === 0);
  assert.deepEqual(world.pageErrors, []);
});
