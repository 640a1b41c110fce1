// One host for all terminals: who keeps it running, and what happens when it dies or is stopped.
import assert from "node:assert/strict";
import { once } from "node:events";
import { chmodSync, existsSync, mkdirSync, readlinkSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { delimiter, join } from "node:path";
import { test } from "node:test";
import { checklist, example } from "./bridge-fixture.mjs";
import { chatIn, quickOpen } from "./harness/chat.mjs";
import { Client } from "./harness/client.mjs";
import { alive, binary, piScript, textIn, tool, until, World } from "./harness/world.mjs";

/** Starts terminals one after the other, each in a folder of its own. The first one's sidecar is the host. */
async function terminals(world, ...folders) {
  const started = [];
  for (const folder of folders) {
    const cwd = join(world.dir, folder);
    mkdirSync(cwd);
    started.push(Object.assign(await world.terminal([], { cwd, env: { FOLDER: folder } }), { cwd }));
  }
  return started;
}

async function easel(world, args, options) {
  const child = world.spawn(binary, args, options);
  const [code] = await child.exited;
  return { code, output: child.output };
}

test("terminals share one page, and closing one in any way stops nobody else", async (t) => {
  const world = await World.for(t);
  // Workers must run the terminals' Pi, and not whichever is on the PATH.
  chmodSync(world.write(join(world.dir, "bin/pi"), "#!/bin/sh\nexit 1\n"), 0o755);
  world.env.PATH = join(world.dir, "bin") + delimiter + world.env.PATH;
  const all = await terminals(world, "quits", "closed", "killed");
  const [quits, closed, killed] = all;
  const host = quits.sidecarPid;
  assert.deepEqual([world.host().pid, closed.url, killed.url], [host, quits.url, quits.url]);
  const { page, link, send, reply, button } = chatIn(await quits.page());
  const events = await quits.events();
  for (const pi of all) {
    const { cwd, sessionId } = await pi.get("/api/easel/instance");
    assert.deepEqual([cwd, sessionId], [pi.cwd, pi.sessionId]);
    await link(pi.sessionId).click();
    await send(`[[say hello ${pi.pid}]]`);
    await reply(`hello ${pi.pid}`).waitFor();
    await events.next("message.part.delta", ({ sessionID }) => sessionID === pi.sessionId);
    await pi.sees(new RegExp(`^ hello ${pi.pid}`, "m"));
    assert.equal(await button("Open its page").count(), 0);
  }

  // A worker starts in the token's folder, with that terminal's environment.
  const { id: session, directory } = await closed.post("/session");
  assert.equal(directory, closed.cwd);
  await closed.send(`${tool("bash", { command: "echo from-$FOLDER" })} [[wait gate]] [[say worked]]`, { session });
  await closed.saying("waiting", session);
  assert.match(JSON.stringify(await closed.messages(session)), /from-closed/);

  quits.type("/quit");
  await until(() => !alive(quits.pid) && world.instances().length === 2);
  if (process.platform === "linux") assert.equal(readlinkSync(`/proc/${host}/cwd`), "/");
  closed.closeWindow();
  await until(() => !alive(closed.pid) && !alive(closed.sidecarPid));
  assert.equal(textIn(await killed.ask("[[say still here]]")), "still here");
  assert.doesNotMatch(killed.screen(), /Easel: /);
  process.kill(-killed.pid, "SIGKILL");
  await until(() => !alive(killed.sidecarPid) && world.instances().length === 0);

  // The worker finishes, a closed terminal's token still works, and the page continues that terminal's session.
  world.model.open("gate");
  await quits.saying("worked", session);
  await quits.idle(session);
  await link(quits.sessionId).click();
  await send("[[say continued]]");
  await reply("continued").waitFor();
  await page.reload();
  await reply("continued").waitFor();
  assert.equal(world.host().pid, host);
  assert.deepEqual(world.pageErrors, []);
});

test("a relayed terminal takes selections and Stop, and its surface loads only for its project", async (t) => {
  const world = await World.for(t, { files: { "a.checklist": checklist("milk", "eggs") } });
  const [other] = await terminals(world, "other");
  world.write(join(other.cwd, "a.checklist"), checklist("bread"));
  const pi = await world.terminal(["-e", example]);
  const modules = async (client) => (await client.get("/api/easel/surfaces")).map(({ id }) => id);
  await until(async () => (await modules(pi)).includes("checklist"));
  assert.deepEqual(await modules(other), []);

  const { page, link, send, reply, button } = chatIn(await other.page());
  const openChecklist = async () => {
    await quickOpen(page);
    await page.getByRole("combobox", { name: "Open a file" }).fill("a.checklist");
    await page.getByRole("option", { name: /a\.checklist/ }).click();
    return page.getByRole("tabpanel", { name: "a.checklist" });
  };
  await link(pi.sessionId).click();
  await (await openChecklist()).getByRole("button", { name: "eggs", exact: true }).click();
  await page.getByTestId("selection-chip").waitFor();
  await send("[[wait gate]] [[say too late]]");
  await reply("waiting").waitFor();
  assert.match(JSON.stringify(world.model.requests.at(-1).messages), /1 element.*eggs/);
  await button("Stop").click();
  await pi.sees(/aborted/i);
  await pi.idle();

  await link(other.sessionId).click();
  const asText = await openChecklist();
  await asText.getByText(/"bread"/).waitFor();
  assert.equal(await asText.getByRole("checkbox").count(), 0);
  assert.deepEqual(world.pageErrors, []);
});

test("a suspended Pi stalls no other terminal, even if its sidecar is the host", async (t) => {
  const world = await World.for(t);
  const [suspended, other] = [await world.rpc(), await world.rpc()]; // tmux would continue a stopped Pi at once
  process.kill(suspended.pid, "SIGSTOP");
  const held = suspended.ask(`[[say woke]] ${"more than a pipe holds ".repeat(10_000)}`);
  assert.equal(textIn(await other.ask("[[say awake]]")), "awake");
  assert.ok((await other.get("/session")).some(({ id }) => id === other.sessionId));
  process.kill(suspended.pid, "SIGCONT");
  assert.equal(textIn(await held), "woke");
});

test("a busy worker keeps the host running, and a script's stream and poll do not", async (t) => {
  const world = await World.for(t);
  const pi = await world.terminal();
  const events = await pi.events();
  const { id: session } = await pi.post("/session");
  await pi.send("[[wait gate]] [[say finished]]", { session });
  await pi.saying("waiting", session);
  process.kill(-pi.pid, "SIGKILL");
  await until(() => world.instances().length === 0);
  assert.match((await easel(world, ["stop"])).output, /still running.*--force/);

  const polled = pi.get(`/api/data-canvas/ops?sessionId=${session}`).catch(() => {});
  world.model.open("gate");
  await Promise.all([events.ended, polled, until(() => !alive(pi.sidecarPid))]);
  assert.equal(world.entries(session).at(-1).message.content[0].text, "waiting finished");
  assert.equal(existsSync(join(world.agentDir, "easel/host.json")), false);
});

test("a host killed in the middle of three replies comes back once, on its port, and the page catches up", async (t) => {
  const world = await World.for(t);
  const all = await terminals(world, "a", "b", "c");
  const { link, reply, send } = chatIn(await all[1].page());
  for (const pi of all) await pi.send(`[[wait gate]] [[say done ${pi.pid}]]`);
  for (const pi of all) await pi.saying("waiting");
  await reply("waiting").waitFor();

  process.kill(all[0].sidecarPid, "SIGKILL");
  const back = () =>
    world.instances().filter(({ pid, sessionId }) => sessionId && !all.some((pi) => pi.sidecarPid === pid));
  await until(() => back().length === 3);
  const described = (each) => each.map(({ url, token, sessionId }) => [url, token, sessionId].join()).sort();
  assert.deepEqual(described(back()), described(all));
  assert.equal(back().filter(({ pid }) => pid === world.host().pid).length, 1);

  world.model.open("gate");
  await reply(`waiting done ${all[1].pid}`).waitFor();
  for (const pi of all) {
    await pi.sees(new RegExp(`^ waiting done ${pi.pid}`, "m"));
    assert.equal(pi.screen().match(/Easel: /g).length, 1);
    await link(pi.sessionId).click();
    await reply(`waiting done ${pi.pid}`).waitFor();
  }
  await send("[[say again]]");
  await all[2].sees(/^ again/m);
});

test("if another program takes the port, or the user signs out everywhere, every terminal has a new link", async (t) => {
  const world = await World.for(t, { easel: { remember: true } }); // so that only the taken port ends the key
  const all = await terminals(world, "a", "b");
  const clientOf = (pi) =>
    new Client(
      world,
      world.instances().find(({ sessionId }) => sessionId === pi.sessionId),
    );
  const hasNewLink = async (pi, old) => {
    pi.type("/easel link");
    const now = await until(() => clientOf(pi).token !== old.token && clientOf(pi));
    await pi.sees(now.link());
    assert.equal((await new Client(world, { ...now, token: old.token }).fetch("GET", "/session")).status, 401);
    assert.equal(textIn(await now.ask("[[say renewed]]")), "renewed");
    return now;
  };
  const { key } = await all[0].post("/api/easel/key");

  await easel(world, ["stop"]);
  for (const pi of all) await pi.sees("Easel is stopped");
  const squatter = createServer((_, response) => response.end());
  await once(squatter.listen(new URL(all[0].url).port, "127.0.0.1"), "listening");
  world.onClose(() => squatter.close());
  const moved = [await hasNewLink(all[0], all[0]), await hasNewLink(all[1], all[1])];
  assert.notEqual(moved[0].url, all[0].url);
  assert.equal(moved[0].url, moved[1].url);
  assert.equal((await new Client(world, { ...moved[0], token: key }).fetch("GET", "/session")).status, 401);

  await moved[0].post("/api/easel/sign-out");
  for (const [i, pi] of all.entries()) await hasNewLink(pi, moved[i]);
});

test("pi-easel open starts or finds the host, and stop ends it until /easel", async (t) => {
  const world = await World.for(t);
  const browser = world.write(join(world.dir, "browser"), `#!/bin/sh\necho "$1" > ${world.dir}/opened\n`);
  chmodSync(browser, 0o755);
  const open = async (...args) => {
    const { output } = await easel(world, ["open", ...args], { env: { BROWSER: browser } });
    const [link, url, token] = output.match(/(http:\S+)\/#token=(\S+)/) ?? assert.fail(output);
    const redirected = await fetch(world.read(join(world.dir, "opened")), { redirect: "manual" });
    assert.equal(redirected.headers.get("location"), link);
    return new Client(world, { url, token });
  };
  assert.deepEqual(await easel(world, ["stop"]), { code: 0, output: "No host is running.\n" });
  assert.match((await easel(world, ["open", "--ui-dir", world.dir])).output, /not a front end's build/);

  const opened = await open("--pi", piScript);
  const host = world.host().pid;
  const { id: session, directory } = await opened.post("/session");
  assert.equal(directory, world.project);
  await opened.send("[[wait gate]]", { session });
  await opened.saying("waiting", session);
  const all = await terminals(world, "a", "b");
  assert.deepEqual([all[0].url, (await open()).url, world.host().pid], [opened.url, opened.url, host]);
  assert.match((await easel(world, ["doctor", "--pi", piScript])).output, /ok +host +pid \d+; terminals attached: 2/);

  // A terminal that stands alone finds the host by the process id in its worker's lease.
  const alone = await world.serve();
  assert.ok((await alone.post(`/api/easel/session/${session}/owner`)).link.startsWith(opened.url));

  assert.equal((await easel(world, ["stop"])).code, 1);
  assert.equal((await easel(world, ["stop", "--force"])).code, 0);
  assert.equal(alive(host), false);
  assert.equal(textIn((await alone.messages(session)).at(-1)), "waiting ");
  for (const pi of all) await pi.sees("Easel is stopped");
  all[0].type("/new");
  await all[0].sees(/New session/i);
  all[0].type("[[say carrying-on]]");
  await all[0].sees(/^ carrying-on/m);
  assert.equal(world.host(), undefined);

  all[1].type("/easel");
  await all[1].sees(all[1].link());
  assert.equal(textIn(await all[1].ask("[[say back]]")), "back");
  await all[0].sees("Easel is stopped");
  for (const pi of all) assert.doesNotMatch(pi.screen(), /Easel: /);
});

test("before any login, doctor says so, and prints no log among its checks", async (t) => {
  const world = await World.for(t);
  rmSync(join(world.agentDir, "models.json"));
  const { output } = await easel(world, ["doctor", "--pi", piScript]);
  assert.match(output, /^FAIL +models +no model has a key/m);
  assert.doesNotMatch(output, /WARN/);
});
