// What the composer runs itself: a !command, and Pi's built-in commands.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { BUILTIN_SLASH_COMMANDS } from "../../node_modules/@earendil-works/pi-coding-agent/dist/core/slash-commands.js";
import { answered, asked, chatIn, storeSession } from "./harness/chat.mjs";
import { until, World } from "./harness/world.mjs";

/** The same journey suits a worker and a terminal. The outputs are computed, so that they differ from the commands. */
async function runsCommands(world, client, session, { page, button, send, reply, holds }) {
  await send("!echo seen-$((1+1))");
  await reply("seen-2").waitFor();
  await client.idle(session);
  await send("!!echo hidden-$((2+2))");
  await reply("hidden-4").getByText("The model does not see").waitFor();
  await client.idle(session);

  await send("!echo live-$((3+3)); sleep 600");
  await reply("live-6").waitFor();
  await send("!echo second");
  await page.getByText("a command is already running").waitFor();
  await holds("!echo second");
  await page.reload();
  await reply("live-6").waitFor();
  await button("Stop").click();
  await reply("Command cancelled").waitFor();
  assert.equal(await reply("live-6").count(), 1);
  assert.equal(world.model.requests.length, 0);

  await send("[[wait go]] [[say first]]");
  await reply("waiting").waitFor();
  const { parts } = await client.post(`/session/${session}/shell`, { agent: "pi", command: "echo during-$((4+4))" });
  assert.equal(parts[0].state.output.trim(), "during-8");
  world.model.open("go");
  await client.idle(session);
  await send("[[say second]]");
  await reply("second").waitFor();
  assert.equal(await reply("during-8").count(), 1);
  const request = JSON.stringify(world.model.requests.at(-1).messages);
  assert.match(request, /seen-2.*live-6.*during-8/);
  assert.doesNotMatch(request, /hidden/);
  assert.deepEqual(world.pageErrors, []);
}

async function reloads(world, { page, send, reply }) {
  world.write(join(world.agentDir, "prompts/greet.md"), "[[say reloaded]]");
  await send("/reload");
  await page.getByText("Pi has reloaded").waitFor();
  await send("/greet ");
  await reply("reloaded").waitFor();
}

test("a worker runs !commands with Pi's own entries, and reloads", async (t) => {
  const world = await World.for(t);
  const sidecar = await world.serve();
  const { id } = await sidecar.post("/session");
  const chat = chatIn(await sidecar.page({ session: id }));
  await runsCommands(world, sidecar, id, chat);
  assert.equal(world.entries(id).filter(({ message }) => message?.role === "bashExecution").length, 4);
  await sidecar.idle(id);
  await reloads(world, chat);
});

test("a terminal runs !commands, and reloads", async (t) => {
  const world = await World.for(t);
  const pi = await world.terminal();
  const chat = chatIn(await pi.page());
  await runsCommands(world, pi, pi.sessionId, chat);
  await pi.sees("seen-2");
  await pi.idle();
  await reloads(world, chat);
});

test("Pi's built-in commands work in the page or say where they do, and none reaches the model", async (t) => {
  const world = await World.for(t);
  const long = "word ".repeat(20_000).trim();
  const session = storeSession(world, [asked("an old question"), answered(long)]);
  const sidecar = await world.serve();
  const chat = chatIn(await sidecar.page({ session, permissions: ["clipboard-read", "clipboard-write"] }));
  const { page, box, button, send, reply, holds } = chat;
  await reply("word word").waitFor();

  for (const { name } of BUILTIN_SLASH_COMMANDS) {
    await box.fill(`/${name}`);
    await page.getByRole("option", { name: new RegExp(`^${name} `) }).waitFor();
  }
  for (const [text, reason] of [
    ["/hotkeys", "/hotkeys belongs in Pi's terminal"],
    ["/copy this file", "/copy takes no text"],
    ["/model unheard-of", "nothing matches “unheard-of”"],
  ]) {
    await send(text);
    await page.getByText(reason).waitFor();
    await holds(text);
  }

  await send("/copy");
  await page.getByText("Copied the last reply").waitFor();
  assert.equal(await page.evaluate(() => navigator.clipboard.readText()), long);

  const download = async (command) => {
    const [file] = await Promise.all([page.waitForEvent("download"), send(command)]);
    return [file.suggestedFilename(), readFileSync(await file.path(), "utf8")];
  };
  const [name, html] = await download("/export");
  assert.equal(name, `pi-session-${session}.html`);
  assert.match(html, /^<!DOCTYPE html>/i);
  const [copyName, copy] = await download("/export out/copy.jsonl");
  assert.equal(copyName, "copy.jsonl");
  assert.match(copy, /an old question/);

  await send("/session");
  await page.getByRole("dialog").getByText(world.sessionFile(session)).waitFor();
  await button("Close", page.getByRole("dialog")).click();
  await send("/thinking high");
  await button("Thinking level high").waitFor();
  await send("/model scripted/TEXT-only");
  await button("Model text-only").waitFor();

  await send("/new some text");
  await until(() => chat.session() !== session, "a new session");
  await holds("some text");
  await send("/resume");
  await page.getByRole("option", { name: "an old question" }).click();
  await reply("word word").waitFor();
  await holds("");
  assert.deepEqual([world.model.requests, world.pageErrors], [[], []]);
});
