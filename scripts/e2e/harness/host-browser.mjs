// The host's own browser, as tests see it.
import { chmodSync, existsSync } from "node:fs";
import { join } from "node:path";
import { chromiumPath, withoutOptimising } from "./chromium.mjs";
import { alive, textOf, tool, until, World } from "./world.mjs";

/** In the host's browser this name leads to the test's own servers, and stands for a site on the internet. */
export const elsewhere = ({ port }) => `http://elsewhere.test:${port}/`;

/** A world whose setting `browser` names a script that notes each start. `world.browsers()` gives those that run. */
export async function worldWithBrowser({ files } = {}) {
  const world = await World.create({ files });
  const starts = join(world.dir, "browser-starts");
  const program = world.write(
    join(world.dir, "chrome"),
    `#!/bin/sh\necho $$ >> '${starts}'\nexec '${process.env.EASEL_TEST_BROWSER ?? chromiumPath()}' --disable-gpu ${withoutOptimising.join(" ")} --host-resolver-rules='MAP elsewhere.test 127.0.0.1' "$@"\n`,
  );
  chmodSync(program, 0o755);
  world.write(join(world.agentDir, "easel/settings.json"), JSON.stringify({ port: 0, browser: program }));
  world.browsers = () => (existsSync(starts) ? world.read(starts).trim().split("\n").map(Number).filter(alive) : []);
  /** Each is the leader of its processes. */
  world.crashBrowsers = async () => {
    for (const pid of world.browsers()) process.kill(-pid, "SIGKILL");
    await until(() => world.browsers().length === 0);
  };
  return world;
}

/** The agent has Easel's tools once a page has shown its session. */
export const activateTools = (pi, session = pi.sessionId) => pi.get(`/api/data-canvas/ops?sessionId=${session}&hold=0`);

/** The directive for one `preview_run` call. Each step is `[action, target, value]`. */
export const running = (path, steps, more) =>
  tool("preview_run", { path, steps: steps.map(([action, target, value]) => ({ action, target, value })), ...more });

/** Turns a directive into one that waits for those before it. */
export const next = (directive) => directive.replace("[[tool ", "[[then ");

/** What the tools of the latest turn gave the model, each as text. */
export function toolResults({ model }) {
  const { messages } = model.requests.at(-1);
  const start = messages.findLastIndex((message) => message.role === "user" && textOf(message).includes("[["));
  return messages.slice(start).flatMap((message) => (message.role === "tool" ? textOf(message) : []));
}
