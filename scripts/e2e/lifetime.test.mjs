// The extension and its sidecar through all that happens to a Pi.
import assert from "node:assert/strict";
import { chmodSync, cpSync, existsSync, mkdirSync, readdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { alive, binary, piScript, root, textIn, until, World } from "./harness/world.mjs";

test("one sidecar and one address last across /new, /reload, /fork and /resume, and end with Pi", async (t) => {
  const world = await World.for(t);
  const pi = await world.terminal();
  const events = await pi.events();
  const first = pi.sessionId;
  const moved = async () => (await events.next("easel.terminal")).sessionID;
  await pi.ask("the first [[say one]]");
  await pi.ask("the second");

  pi.type("/reload");
  await pi.sees(/Reloaded/i);
  assert.equal(textIn(await pi.ask("[[say reloaded]]")), "reloaded");

  pi.type("/fork");
  await pi.sees(/Fork from/i);
  pi.keys("Enter");
  const fork = await moved();
  assert.equal(textIn(await pi.ask("[[say forked]]", { session: fork })), "forked");

  pi.keys("C-u");
  pi.type("/new");
  const fresh = await moved();
  assert.deepEqual(await pi.messages(fresh), []);

  pi.type("/resume");
  await pi.sees(/Resume Session/i);
  await pi.sees(/the first[^\n]*\d+ now/);
  pi.keys("Enter");
  const resumed = await moved();
  assert.ok([first, fork].includes(resumed));
  assert.equal(textIn(await pi.ask("[[say back]]", { session: resumed })), "back");

  const [instance, ...others] = world.instances();
  assert.deepEqual([instance.pid, instance.url, instance.sessionId, others], [pi.sidecarPid, pi.url, resumed, []]);
  const file = join(world.agentDir, `easel/instances/${instance.pid}.json`);
  assert.equal(statSync(file).mode & 0o777, 0o600);

  pi.type("/quit");
  await until(() => !alive(pi.pid) && !alive(pi.sidecarPid));
  assert.equal(existsSync(file), false);
});

test("a crashed sidecar comes back on its address with its secret, in the middle of a reply", async (t) => {
  const world = await World.for(t);
  const pi = await world.terminal();
  await pi.send("[[think first]] [[wait gate]] [[say done]]");
  await pi.saying("waiting");
  const before = await pi.messages();

  process.kill(pi.sidecarPid, "SIGKILL");
  await pi.sees("the sidecar stopped (SIGKILL)");
  await until(() => world.instances()[0].pid !== pi.sidecarPid);
  await pi.saying("waiting");
  assert.deepEqual(await pi.messages(), before);

  world.model.open("gate");
  await pi.idle();
  assert.equal(textIn((await pi.messages()).at(-1)), "waiting done");
  assert.equal(pi.screen().match(/Easel: /g).length, 1);
  assert.equal(readdirSync(join(world.agentDir, "easel/instances")).length, 1, "the stale file is swept");
});

test("a missing binary gives one notice, Pi carries on, and Easel starts once it is there", async (t) => {
  const world = await World.for(t, { packages: [] });
  const copy = join(world.dir, "easel");
  cpSync(join(root, "sidecar/extension"), join(copy, "sidecar/extension"), { recursive: true });
  symlinkSync(join(root, "node_modules"), join(copy, "node_modules"));
  const pi = await world.terminal(["-e", join(copy, "sidecar/extension/index.ts")], { sidecar: false });
  await pi.sees("pi-easel is missing; run scripts/build");
  pi.type("[[say carrying-on]]");
  await pi.sees(/^ carrying-on/m);

  mkdirSync(join(copy, "bin"));
  symlinkSync(binary, join(copy, "bin/pi-easel"));
  await pi.sees("Easel http://127.0.0.1:");
  assert.equal(pi.screen().match(/is missing/g).length, 1);
});

test("/easel opens the browser with a one-time code, and the secret is in no argument or environment", async (t) => {
  const world = await World.for(t, { easel: { record: "script.jsonl" } });
  const browser = world.write(join(world.dir, "browser"), `#!/bin/sh\necho "$1" > ${world.dir}/opened\n`);
  chmodSync(browser, 0o755);
  const pi = await world.terminal([], { env: { BROWSER: browser } });
  pi.type("/easel");
  await pi.sees("open in your browser");
  const redirect = world.read(join(world.dir, "opened")).trim();
  const page = await (await world.browser()).newPage();
  await page.goto(redirect);
  await page.getByRole("textbox", { name: "Message" }).waitFor();
  assert.equal(new URL(page.url()).hash, `#session=${pi.sessionId}`);
  assert.equal((await fetch(redirect, { redirect: "manual" })).headers.get("location"), "/");

  const exposed = [
    redirect,
    pi.screen(),
    world.read(join(world.agentDir, "easel/script.jsonl")),
    await (await fetch(pi.url)).text(),
  ];
  if (process.platform === "linux") {
    exposed.push(...["cmdline", "environ"].map((name) => readFileSync(`/proc/${pi.sidecarPid}/${name}`, "utf8")));
  }
  for (const text of exposed) assert.ok(!text.includes(pi.token));
  pi.type("/easel link");
  await pi.sees(pi.link());
});

test("pi -p prints only its answer and exits, with or without --easel", async (t) => {
  const world = await World.for(t);
  for (const flags of [[], ["--easel"]]) {
    const args = [piScript, "-p", "[[say printed]]", ...flags];
    const child = world.spawn(process.execPath, args, { stdio: ["ignore", "pipe", "pipe"] });
    assert.deepEqual([(await child.exited)[0], child.output], [0, "printed\n"]);
    assert.equal(existsSync(join(world.agentDir, "easel/instances")), flags.length > 0);
  }
  await until(() => world.instances().length === 0);
});

test("a send that Pi cannot take comes back as an error", async (t) => {
  const world = await World.for(t, {
    agentFiles: { "models.json": '{"providers":{}}', "settings.json": JSON.stringify({ packages: [root] }) },
  });
  const [noModel, noKey] = [await world.rpc(), await world.rpc(["--model", "anthropic/claude-sonnet-4-5"])];
  await assert.rejects(noModel.send("hello"), { status: 422, message: /no model/ });
  await assert.rejects(noKey.send("hello"), { status: 422, message: /no API key for anthropic/ });
  assert.equal((await noKey.state()).status.type, "idle");
});

test("broken settings are named, with their line", async (t) => {
  const world = await World.for(t, { agentFiles: { "easel/settings.json": '{\n"port": 0,\n}' } });
  const pi = await world.terminal([], { sidecar: false });
  await pi.sees(/settings\.json: line 3/);
});

test("Pi lists the extension as Easel", async (t) => {
  const world = await World.for(t, { settings: { quietStartup: false } });
  await (await world.terminal()).sees(/\[Extensions\]\s+Easel\s*$/m);
});
