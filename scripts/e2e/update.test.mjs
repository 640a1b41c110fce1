// Updates, between two real builds of one version: this checkout's, and a newer one that scripts/build makes of a copy.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import {
  appendFileSync,
  cpSync,
  existsSync,
  mkdtempSync,
  readFileSync,
  rmSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { after, before, test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { promisify } from "node:util";
import { chatIn, quickOpen } from "./harness/chat.mjs";
import { alive, root, textIn, until, World } from "./harness/world.mjs";

const newer = mkdtempSync(join(tmpdir(), "easel-newer-"));
const build = () => promisify(execFile)(join(newer, "scripts/build"));
const buildOf = (folder) => JSON.parse(readFileSync(join(folder, "bin/build.json"), "utf8"));
const replaceIn = (path, from, to) => writeFileSync(path, readFileSync(path, "utf8").replace(from, to));

before(async () => {
  const sources = "go.mod go.sum package.json package-lock.json bridge httpfront rpc sidecar scripts/build scripts/lib";
  const filter = (path) => basename(path) !== "node_modules";
  for (const name of sources.split(" ")) cpSync(join(root, name), join(newer, name), { recursive: true, filter });
  symlinkSync(join(root, "node_modules"), join(newer, "node_modules"));
  // The newer extension leaves a file that is named for the Pi which runs it.
  const mark = '{ require("node:fs").writeFileSync(process.env.HOME + "/newer-" + process.pid, "");\n';
  replaceIn(join(newer, "sidecar/extension/relay.ts"), /(?<=^export function relay\([^{]*)\{\n/m, mark);
  // The built page counts as fresh, which saves the time that Vite would take.
  utimesSync(join(newer, "httpfront/web/dist/app/index.html"), new Date(), new Date());
  await build();
});
after(() => rmSync(newer, { recursive: true, force: true }));

/** Puts a build's files in a folder, in place of what is there, as a package manager does. */
function install(from, to) {
  rmSync(to, { recursive: true, force: true });
  for (const name of ["package.json", "node_modules/json-rpc-2.0", "sidecar/Easel", "sidecar/extension", "bin"]) {
    cpSync(join(from, name), join(to, name), { recursive: true, dereference: true });
  }
}

async function doctor(world, folder) {
  const child = world.spawn(join(folder, "bin/pi-easel"), ["doctor", "--pi", "no-such-pi"]);
  await child.exited;
  return child.output.match(/^\S+ +host .*/m)[0];
}

const runsNewer = (world, pid) => existsSync(join(world.dir, `newer-${pid}`));
const showsNewer = (page) =>
  page.locator(`meta[name=easel-build][content="${buildOf(newer).id}"]`).waitFor({ state: "attached" });
const hostIs = (world, folder) => until(() => world.host()?.build.id === buildOf(folder).id && world.host().url);
const isBack = (pi) => until(async () => (await pi.get(`/session/${pi.sessionId}`)).holder?.here, "the terminal");

/** Runs a prompt in a new session, and returns its worker's process id. */
async function askAWorker(pi) {
  const { id: session } = await pi.post("/session");
  assert.equal(textIn(await pi.ask("[[say worked]]", { session })), "worked");
  return (await pi.get(`/session/${session}`)).holder.pid;
}

test("other sources make a newer build, and the same sources the same one", async () => {
  const [old, first] = [buildOf(root), buildOf(newer)];
  assert.ok(first.version === old.version && first.id !== old.id && first.time > old.time);
  appendFileSync(join(newer, "sidecar/main_test.go"), "\n");
  await build();
  assert.deepEqual(buildOf(newer), first);
});

test("two newer terminals replace an idle host once, and older terminals and the page carry on", async (t) => {
  const world = await World.for(t, { packages: [], files: { "a.txt": "pointed at\n" } });
  const old = await world.terminal(["-e", root]);
  const { page, box, holds, send, reply } = chatIn(await old.page());
  await box.fill("half typed");
  const pointing = await old.page();
  await quickOpen(pointing);
  await pointing.getByRole("option", { name: /a\.txt/ }).click();
  await pointing.getByText("pointed at").dblclick();
  await pointing.getByTestId("selection-chip").waitFor();

  const start = () => world.terminal(["-e", newer], { sidecar: false });
  const others = await Promise.all([start(), start()]);
  for (const pi of others) await pi.sees(`Easel ${old.url}`);
  assert.equal(await hostIs(world, newer), old.url);
  const host = world.host().pid;
  await until(() => !alive(old.sidecarPid), "the old host to end");

  await showsNewer(page);
  await holds("half typed");
  await send("[[say older terminal]]");
  await reply("older terminal").waitFor();
  await old.sees(/^ older terminal/m);
  assert.ok(runsNewer(world, await askAWorker(old)), "a worker has its host's extension, and not its terminal's");

  // A reload would lose the selection, so that page waits for the user.
  await pointing.getByText("Easel has been updated").waitFor();
  assert.equal(await pointing.getByTestId("selection-chip").count(), 1);
  await pointing.getByRole("button", { name: "Reload now" }).click();
  await showsNewer(pointing);

  const late = await world.terminal(["-e", root]);
  assert.equal(textIn(await late.ask("[[say late]]")), "late");
  assert.deepEqual([late.url, world.host().pid], [old.url, host]);
  assert.match(await doctor(world, root), /^ok .*attached: 4; it is the newer/);
  for (const pi of [old, late, ...others]) assert.doesNotMatch(pi.screen(), /Easel: /);
  assert.deepEqual(world.pageErrors, []);
});

test("a busy host keeps to its own files through an update, and then hands over without losing a prompt", async (t) => {
  const world = await World.for(t, { packages: [] });
  const installed = join(world.dir, "easel");
  const terminal = () => world.terminal(["-e", installed]);
  install(root, installed);
  const old = await terminal();
  const { page, box, holds } = chatIn(await old.page());
  const { id: session } = await old.post("/session");
  await old.send("[[wait worker]] [[say finished]]", { session });
  await old.saying("waiting", session);

  rmSync(installed, { recursive: true });
  await askAWorker(old);
  install(newer, installed);
  await page.getByText("An update is ready").waitFor();
  assert.match(await doctor(world, installed), /^ok .*the update to .* waits until/);
  assert.ok(!runsNewer(world, await askAWorker(old)));
  if (process.env.EASEL_PICTURES) await page.screenshot({ path: join(process.env.EASEL_PICTURES, "update.png") });

  const fresh = await terminal();
  await fresh.send("[[wait terminal]] [[say undisturbed]]");
  await fresh.saying("waiting");
  world.model.open("worker");
  await old.saying("finished", session);
  await old.idle(session);
  await box.fill("typed meanwhile");
  await askAWorker(old);
  assert.deepEqual([fresh.url, world.host().pid], [old.url, old.sidecarPid], "a terminal's run delays the update too");

  // The pauses between prompts are what is tested: they grow until the handover falls into one, so that it comes as
  // close to a prompt as it can. Each prompt is a draft first, as the page's are.
  world.model.open("terminal");
  const draft = `/api/easel/session/${session}/draft`;
  const typed = [];
  for (let pause = 0; world.host()?.pid === old.sidecarPid; pause += 30) {
    const text = `prompt ${typed.length}.`;
    const saved = await old.api("PUT", draft, { text, revision: 0 }).catch(() => {});
    if (!saved) break;
    typed.push(text);
    if (!(await old.ask(text, { session, draft: saved.revision }).catch(() => {}))) break;
    await setTimeout(pause);
  }
  assert.equal(await hostIs(world, newer), old.url);
  const prompts = (await old.messages(session)).filter(({ info }) => info.role === "user").map(textIn);
  assert.deepEqual([...prompts.slice(1), (await old.get(draft)).text].filter(Boolean), typed);
  await fresh.saying("waiting undisturbed");

  await showsNewer(page);
  await holds("typed meanwhile");
  assert.equal(await page.getByText(/An update is ready|has been updated/).count(), 0);
  assert.ok(runsNewer(world, await askAWorker(old)));

  // The old terminal gets the new extension, and keeps its link.
  const sidecar = () => world.instances().find(({ sessionId }) => sessionId === old.sessionId)?.pid;
  const before = await until(sidecar);
  old.type("/reload");
  await until(() => runsNewer(world, old.pid) && !alive(before) && sidecar());
  await isBack(old);
  assert.equal(textIn(await old.ask("[[say reloaded]]")), "reloaded");
  for (const pi of [old, fresh]) assert.doesNotMatch(pi.screen(), /Easel: /);
  assert.deepEqual(world.pageErrors, []);
});

test("a terminal whose extension is too old for the host says so once, and starts no further sidecar", async (t) => {
  const world = await World.for(t, { packages: [] });
  const installed = join(world.dir, "easel");
  install(root, installed);
  replaceIn(join(installed, "sidecar/extension/protocol.ts"), /VERSION = \d+/, "VERSION = -1");
  const program = join(installed, "bin/pi-easel");
  rmSync(program);
  writeFileSync(program, `#!/bin/sh\necho started >>~/starts\nexec ${root}/bin/pi-easel "$@"\n`, { mode: 0o755 });

  const pi = await world.terminal(["-e", installed], { sidecar: false });
  await pi.sees("type /reload, or restart Pi");
  pi.type("[[stream 10 100]]");
  await pi.sees("<9:");
  assert.equal(pi.screen().match(/Easel: /g).length, 1);
  assert.equal(world.read(join(world.dir, "starts")), "started\n");
});
