// Both ways to install, outside the checkout each followed by a selection that the agent edits.
import assert from "node:assert/strict";
import { once } from "node:events";
import { cpSync, existsSync, rmSync } from "node:fs";
import { createServer } from "node:net";
import { delimiter, join } from "node:path";
import { test } from "node:test";
import { chatIn } from "./harness/chat.mjs";
import { assertRenamed, files, renameThese, selectTheBoxes } from "./harness/story.mjs";
import { piScript, root, textIn, World } from "./harness/world.mjs";

/** Runs with the machine's own npm and Go settings, and the world's agent folder. */
async function run(world, [command, ...args], options = {}) {
  const env = {
    ...process.env,
    PI_CODING_AGENT_DIR: world.agentDir,
    PI_OFFLINE: "",
    npm_config_prefer_offline: "true",
    ...options.env,
  };
  const child = world.spawn(command, args, { stdio: ["ignore", "pipe", "pipe"], ...options, env });
  assert.equal((await child.exited)[0], 0, child.output);
  return child.output.trim();
}

async function doTheMainJob(world) {
  const pi = await world.terminal();
  const page = await pi.page();
  await selectTheBoxes(page);
  await chatIn(page).send(renameThese);
  await assertRenamed(world);
  const { id: session } = await pi.post("/session");
  assert.equal(textIn(await pi.ask("[[say from a worker]]", { session })), "from a worker");
}

test("a packed tarball installs and works without Go", async (t) => {
  const world = await World.for(t, { packages: [], files });
  const platform = await run(world, ["go", "env", "GOOS", "GOARCH"]);
  const packed = await run(world, [join(root, "scripts/pack"), world.dir], {
    env: { PLATFORMS: platform.replace("\n", "/") },
  });

  const PATH = process.env.PATH.split(delimiter)
    .filter((folder) => !existsSync(join(folder, "go")) || existsSync(join(folder, "sh")))
    .join(delimiter);
  world.env.PATH = PATH;
  await run(world, [process.execPath, piScript, "install", `npm:pi-easel@file:${packed.split("\n").at(-1)}`], {
    env: { PATH },
  });
  await doTheMainJob(world);
  const doctor = [join(world.agentDir, "npm/node_modules/.bin/pi-easel"), "doctor", "--pi", piScript];
  assert.match(await run(world, doctor, { env: world.env }), /ok +models +2 usable/);

  // An update removes the page's files, and the running host goes on serving its own.
  const { url, build } = world.host();
  assert.deepEqual(build, JSON.parse(world.read(join(root, "bin/build.json"))));
  rmSync(join(world.agentDir, "npm/node_modules/pi-easel"), { recursive: true });
  assert.match(await (await fetch(url)).text(), new RegExp(`content="${build.id}".*id="root"`, "s"));
});

test("a git URL installs, builds and works", async (t) => {
  const world = await World.for(t, { packages: [], files });
  const repository = join(world.dir, "served/easel/pi-easel.git");
  const listed = await run(world, ["git", "ls-files", "--cached", "--others", "--exclude-standard"], { cwd: root });
  for (const file of listed.split("\n").filter((name) => existsSync(join(root, name))))
    cpSync(join(root, file), join(repository, file));
  const identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"];
  for (const args of [
    ["init", "-q"],
    ["add", "-A"],
    [...identity, "commit", "-qm", "Easel"],
  ])
    await run(world, ["git", ...args], { cwd: repository });

  const server = createServer({ pauseOnConnect: true }, (socket) => {
    const args = [
      "daemon",
      "--inetd",
      "--export-all",
      "--log-destination=none",
      `--base-path=${join(world.dir, "served")}`,
    ];
    world.spawn("git", args, { stdio: [socket, socket, "ignore"] }).on("spawn", () => socket.destroy());
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  world.onClose(() => server.close());

  await run(world, [
    process.execPath,
    piScript,
    "install",
    `git:git://127.0.0.1:${server.address().port}/easel/pi-easel.git`,
  ]);
  await doTheMainJob(world);
});
