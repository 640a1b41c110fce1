// Remote use of the page: through a forwarded port, as with ssh -L, and behind an HTTPS proxy. Both are the test's own.
import assert from "node:assert/strict";
import { once } from "node:events";
import { connect, createServer } from "node:net";
import { test } from "node:test";
import { chatIn } from "./harness/chat.mjs";
import { httpsProxy } from "./harness/https-proxy.mjs";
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
  const proxies = [
    await httpsProxy(world, () => target),
    await httpsProxy(world, () => target, { rewritesHost: true }),
  ];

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
