// Remote use of the page: through a forwarded port, as with ssh -L, and behind an HTTPS proxy. Both are the test's own.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { request } from "node:http";
import { createServer as createHttpsServer } from "node:https";
import { connect, createServer } from "node:net";
import { test } from "node:test";
import { chatIn } from "./harness/chat.mjs";
import { World } from "./harness/world.mjs";

test("it works through a tunnel to another port, and behind a named proxy whether or not that rewrites Host", async (t) => {
  const world = await World.for(t);
  let target;
  const listen = async (server) => {
    await once(server.listen(0, "127.0.0.1"), "listening");
    world.onClose(() => server.close());
    return server.address().port;
  };
  const tunnel = await listen(
    createServer((near) => {
      const far = connect(target.port, target.hostname);
      for (const [from, to] of [
        [near, far],
        [far, near],
      ])
        from.on("error", () => to.destroy()).pipe(to);
    }),
  );
  const certify =
    "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=easel.localhost -keyout key -out cert";
  execFileSync("openssl", certify.split(" "), { cwd: world.project, stdio: "ignore" });
  const proxy = async (rewritesHost) => {
    const server = createHttpsServer({ key: world.read("key"), cert: world.read("cert") }, (incoming, outgoing) => {
      const headers = { ...incoming.headers, ...(rewritesHost && { host: target.host }) };
      const forwarded = request(target.origin + incoming.url, { method: incoming.method, headers }, (answer) =>
        answer.on("error", () => outgoing.destroy()).pipe(outgoing.writeHead(answer.statusCode, answer.headers)),
      );
      incoming.pipe(forwarded.on("error", () => outgoing.destroy()));
      outgoing.on("close", () => forwarded.destroy());
    });
    return `https://easel.localhost:${await listen(server)}`;
  };
  const proxies = [await proxy(false), await proxy(true)];

  const browser = await world.browser({ ignoreHTTPSErrors: true });
  const page = await browser.newPage();
  const unaware = await world.serve();
  target = new URL(unaware.url);
  await page.goto(proxies[0]);
  assert.match(await page.content(), new RegExp(`--allow-origin ${proxies[0]}`));
  await page.goto(unaware.link().replace(unaware.url, proxies[1]));
  await chatIn(page).send("hello");
  await page.getByText(`--allow-origin ${proxies[1]}`).waitFor();
  await page.close();

  world.write(`${world.agentDir}/easel/settings.json`, JSON.stringify({ port: 0, allowOrigin: proxies }));
  const pi = await world.rpc();
  target = new URL(pi.url);
  for (const [i, origin] of [`http://localhost:${tunnel}`, ...proxies].entries()) {
    const tab = await browser.newPage();
    await tab.goto(pi.link().replace(pi.url, origin));
    await chatIn(tab).send(`[[say through ${i}]]`);
    await tab.locator("[data-role=assistant]").getByText(`through ${i}`).waitFor();
    await tab.close();
  }
});
