// Both ways to install, outside the checkout, each followed by the main job: point, note, send, review, undo and commit.
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { once } from "node:events";
import { chmodSync, existsSync, readdirSync, rmSync, statSync } from "node:fs";
import { createServer } from "node:net";
import { delimiter, join } from "node:path";
import { test } from "node:test";
import { chatIn } from "./harness/chat.mjs";
import { Client } from "./harness/client.mjs";
import { PageDriver } from "./harness/driver.mjs";
import { editing, reviewIn } from "./harness/review.mjs";
import { assertRenamed, files, renameThese, selectTheBoxes } from "./harness/story.mjs";
import { piScript, root, textIn, until, World } from "./harness/world.mjs";

const pack = join(root, "scripts/pack");
const code = Array.from({ length: 20 }, (_, at) => `const n${at + 1} = ${at + 1};\n`).join("");
const buildIn = (world, folder) => JSON.parse(world.read(join(folder, "bin/build.json")));

/** Runs with the machine's own npm and Go settings, and the world's agent folder. Returns all that was printed. */
async function run(world, [command, ...args], { exitCode = 0, ...options } = {}) {
  const env = {
    ...process.env,
    PI_CODING_AGENT_DIR: world.agentDir,
    PI_OFFLINE: "",
    npm_config_prefer_offline: "true",
    ...options.env,
  };
  const child = world.spawn(command, args, { stdio: ["ignore", "pipe", "pipe"], ...options, env });
  assert.equal((await child.exited)[0], exitCode, child.output);
  return child.output.trim();
}

const install = (world, source) =>
  run(world, [process.execPath, piScript, "install", source], { env: { PATH: world.env.PATH } });

async function newProject(t) {
  const world = await World.for(t, { packages: [], files: { ...files, "app.js": code } });
  world.write(join(world.dir, ".gitconfig"), "[user]\nname = User\nemail = user@example.com\n");
  world.commit();
  return world;
}

async function doTheMainJob(world, pi) {
  const page = await pi.page();
  await selectTheBoxes(page);
  await chatIn(page).send(renameThese);
  await assertRenamed(world);
  await pi.idle();
  world.commit();

  const user = await new PageDriver(world, pi, page).ready();
  const { button, changes, dialog, became, openChanges } = reviewIn(page);
  await (await user.open("app.js")).locator(".cm-line", { hasText: "n3 =" }).click({ clickCount: 3 });
  await user.chip.getByText(/line 3$/).waitFor();
  await user.note("spell it");
  const { text } = await user.ask(editing("app.js", ["n3 = 3", "n3 = three"], ["n18 = 18", "n18 = unasked"]));
  assert.match(text, /@"app.js:3 · 1 element" spell it.*"const n3 = 3;"/s);
  await became("spell it", "Changed");

  await openChanges("1 file, +2 −2");
  await button("Undo hunk", changes).nth(1).click();
  const kept = code.replace("n3 = 3", "n3 = three");
  await user.saved("app.js", kept);
  await button("Commit", changes).click();
  await dialog.getByRole("textbox").fill("Spell it");
  await button("Commit", dialog).click();
  await dialog.getByText(/^Committed 1 file/).waitFor();
  await button("Done").click();
  assert.equal(await run(world, ["git", "show", "HEAD:app.js"]), kept.trim());

  const { id: session } = await pi.post("/session");
  assert.equal(textIn(await pi.ask("[[say from a worker]]", { session })), "from a worker");
}

/** Packs for another processor with a stand-in for the compiler, since a real cross-compilation takes a minute. */
async function packForAnotherPlatform(world) {
  const [GOARCH, arch] = process.arch === "arm64" ? ["amd64", "x64"] : ["arm64", "arm64"];
  const go = await run(world, ["sh", "-c", "command -v go"]);
  const script = `#!/bin/sh
[ "$1 $GOARCH" = "build ${GOARCH}" ] && [ "$2" != -n ] || exec "${go}" "$@"
while [ "$1" != -o ]; do shift; done
echo >"$2"`;
  chmodSync(world.write(join(world.dir, "compiler/go"), script), 0o755);
  const PATH = join(world.dir, "compiler") + delimiter + process.env.PATH;
  const printed = await run(world, [pack, "--all", world.dir], {
    env: { PATH, PLATFORMS: `${process.platform}/${GOARCH}` },
  });
  return { tarball: printed.split("\n").at(-1), platform: `${process.platform}-${arch}` };
}

test("a tarball for another platform says so, and this machine's installs and works without Go", async (t) => {
  const world = await newProject(t);
  const other = await packForAnotherPlatform(world);
  const tarball = (await run(world, [pack, world.dir], { env: { PLATFORMS: "" } })).split("\n").at(-1);
  const { version } = buildIn(world, root);
  assert.equal(other.tarball, join(world.dir, `pi-easel-${version}-${other.platform}.tgz`));
  assert.equal(tarball, join(world.dir, `pi-easel-${version}.tgz`));
  assert.ok(statSync(tarball).size <= 30_000_000, `the tarball has ${statSync(tarball).size} bytes`);

  world.env.PATH = process.env.PATH.split(delimiter)
    .filter((folder) => !existsSync(join(folder, "go")) || existsSync(join(folder, "sh")))
    .join(delimiter);
  const installed = join(world.agentDir, "npm/node_modules/pi-easel");
  const doctor = [join(installed, "../.bin/pi-easel"), "doctor", "--pi", piScript];
  const here = `${process.platform}-${process.arch}`;
  const advice = `is for \\w+ \\(${other.platform}\\), but this is \\w+ \\(${here}\\)\\. Install the tarball for ${here}`;

  await install(world, `npm:pi-easel@file:${other.tarball}`);
  assert.match(await run(world, doctor, { env: world.env, exitCode: 1 }), new RegExp(`^pi-easel: .*${advice}.*$`));
  const terminal = await world.terminal([], { sidecar: false });
  await terminal.sees(new RegExp(`Easel: .*${advice}`));
  terminal.type("/easel link");
  await terminal.sees(new RegExp(`Easel is not running: .*${advice}`));
  terminal.type("[[say Pi works]]");
  await terminal.sees(/^ Pi works/m);
  assert.equal(terminal.screen().match(/Easel: /g).length, 1);

  await install(world, `npm:pi-easel@file:${tarball}`);
  terminal.type("/easel link");
  await terminal.sees("#token=");
  const pi = new Client(world, await until(() => world.instances().find(({ sessionId }) => sessionId)));
  await doTheMainJob(world, pi);
  assert.match(await run(world, doctor, { env: world.env }), /ok +models +2 usable/);

  const binaries = readdirSync(join(installed, "bin")).filter((name) => name.startsWith("pi-easel-"));
  assert.deepEqual(binaries, [`pi-easel-${here}`]);
  const linked = (await run(world, ["go", "version", "-m", join(installed, "bin", binaries[0])])).match(
    /(?<=\tdep\t)\S+/g,
  );
  const licensed = world.read(join(installed, "THIRD-PARTY-LICENSES.md")).match(/(?<=^## )\S+/gm);
  assert.deepEqual(licensed.sort(), ["Go", ...linked].sort());

  // An update removes the page's files, and the running host goes on serving its own.
  const { url, build } = world.host();
  assert.deepEqual(build, buildIn(world, root));
  rmSync(installed, { recursive: true });
  assert.match(await (await fetch(url)).text(), new RegExp(`content="${build.id}".*id="root"`, "s"));
});

test("scripts/pack refuses bad arguments before it builds", () => {
  for (const [args, PLATFORMS, reason] of [
    [["--every"], "", /^easel: unknown option --every\nusage: /],
    [[root, "second"], "", /^easel: there can be only one folder/],
    [["no-such-folder"], "", /^easel: there is no folder no-such-folder\n$/],
    [[], "linux/amd64 darwin/x64", /^easel: Go knows no platform darwin\/x64; .* darwin\/arm64 .*\n$/],
    [["--all"], "linux", /^easel: Go knows no platform linux;/],
  ]) {
    const { status, stderr } = spawnSync(pack, args, { env: { ...process.env, PLATFORMS }, encoding: "utf8" });
    assert.match(stderr, reason);
    assert.equal(status, 1);
  }
});

test("a linked module without a permissive licence stops the packing", async (t) => {
  const mit = "Permission is hereby granted, free of charge,\nto any person obtaining a copy";
  const licences = { free: mit, mixed: `${mit}\nGNU General Public License`, unknown: "All rights reserved." };
  const world = await World.for(t, { packages: [] });
  const lines = (line) => Object.keys(licences).map(line).join("\n");
  for (const [name, text] of Object.entries(licences)) {
    world.write(`${name}/LICENSE`, text);
    world.write(`${name}/go.mod`, `module a.test/${name}`);
    world.write(`${name}/code.go`, `package ${name}`);
  }
  world.write(
    "go.mod",
    `module app\n${lines((name) => `require a.test/${name} v1.0.0\nreplace a.test/${name} => ./${name}`)}`,
  );
  world.write("sidecar/main.go", `package main\n${lines((name) => `import _ "a.test/${name}"`)}`);
  const gather = [process.execPath, join(root, "scripts/lib/go-licenses.mjs"), "linux/amd64"];
  const printed = await run(world, gather, { exitCode: 1 });
  assert.deepEqual(printed.match(/\S+(?= v1.0.0 has no licence)/g), ["a.test/mixed", "a.test/unknown"]);
});

/** Serves the checkout's files as they are now, committed or not, and returns the URL. */
async function serveTheCheckout(world) {
  const served = join(world.dir, "served");
  const repository = join(served, "easel/pi-easel.git");
  execFileSync("git", ["init", "--quiet", "--bare", repository]);
  const git = (...words) => execFileSync("git", ["--git-dir", repository, ...words], { cwd: root, env: world.env });
  git("config", "core.compression", "0");
  git("--work-tree=.", "add", "--all");
  // Unpacking the page's packages again would take half of this test's time, and scripts/build takes linked ones.
  const packages = "httpfront/web/node_modules";
  const link = git("hash-object", "-w", world.write(join(world.dir, "link"), join(root, packages)));
  git("update-index", "--add", "--cacheinfo", `120000,${`${link}`.trim()},${packages}`);
  git("--work-tree=.", "commit", "--quiet", "--message=Easel");

  const server = createServer({ pauseOnConnect: true }, (socket) => {
    const args = ["daemon", "--inetd", "--export-all", "--log-destination=none", `--base-path=${served}`];
    world.spawn("git", args, { stdio: [socket, socket, "ignore"] }).on("spawn", () => socket.destroy());
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  world.onClose(() => server.close());
  return `git://127.0.0.1:${server.address().port}/easel/pi-easel.git`;
}

test("a git URL installs, builds and works", async (t) => {
  const world = await newProject(t);
  await install(world, `git:${await serveTheCheckout(world)}`);
  await doTheMainJob(world, await world.terminal());
  assert.equal(world.host().build.id, buildIn(world, root).id);
});

test("the build gets its own tools, although pi install asks npm to leave out development packages", async (t) => {
  const manifest = (fields) => JSON.stringify({ version: "1.0.0", ...fields });
  const world = await World.for(t, {
    packages: [],
    files: {
      "package.json": manifest({
        scripts: { prepare: `bash -c 'source "$EASEL/scripts/lib/env.sh"; npm_install web'` },
      }),
      "web/package.json": manifest({ devDependencies: { bundler: "file:bundler" } }),
      "web/bundler/package.json": manifest({ name: "bundler" }),
    },
  });
  await run(world, ["npm", "install", "--package-lock-only", "--no-audit"], { cwd: join(world.project, "web") });
  await run(world, ["npm", "install", "--omit=dev", "--legacy-peer-deps", "--no-audit"], { env: { EASEL: root } });
  assert.ok(existsSync(join(world.project, "web/node_modules/bundler")));
});
