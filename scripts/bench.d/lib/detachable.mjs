// A Chromium that Playwright can let go of. While attached it is told of every request, which no user pays for.
import { join } from "node:path";
import { chromiumPath, playwright } from "../../e2e/harness/chromium.mjs";
import { until } from "../../e2e/harness/world.mjs";

/** Opens the link. `attached(use)` lends its page to `use`, and leaves it alone afterwards. */
export async function detachablePage(world, link) {
  const flags = [
    ...["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking"],
    ...["--disable-component-update", "--disable-sync", "--window-size=1440,1040", "--remote-debugging-port=0"],
    `--user-data-dir=${join(world.dir, "chromium")}`,
    ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []),
  ];
  const browser = world.spawn(chromiumPath(), [...flags, "about:blank"], { detached: true });
  // The whole group, because Debian starts the browser from a script.
  world.onClose(() => process.kill(-browser.pid) && browser.exited);
  const [endpoint] = await until(() => browser.output.match(/ws:\S+(?=\s)/));
  async function attached(use) {
    const connection = await (await playwright()).connectOverCDP(endpoint);
    await use(await until(() => connection.contexts()[0].pages()[0]));
    await connection.close();
  }
  await attached((page) => page.goto(link));
  return attached;
}
