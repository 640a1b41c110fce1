// What other packages draw for their tools, messages, entries and widgets, and how the page shows steps without that.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { drawing } from "../lib/drawing.mjs";
import { chatIn } from "./harness/chat.mjs";
import { gone, inTerminalAndWorker, mcpConfig, piExample, piPackage, worldWith } from "./harness/packages.mjs";
import { alive, tool, until, World } from "./harness/world.mjs";

const drawer = `import { appendFileSync, existsSync } from "node:fs";
import { Text } from "@earendil-works/pi-tui";
const drawn = (text) => (appendFileSync(process.env.HOME + "/drawn", text + "\\n"), new Text(text, 0, 0));
export default (pi) => {
  pi.on("session_start", (_, { ui }) => {
    appendFileSync(process.env.HOME + "/starts", process.pid + "\\n");
    ui.setWidget("gauge", () => ({ render: () => drawn("a gauge").render(20), invalidate() {} }));
  });
  pi.registerMessageRenderer("report", (_, { expanded }, theme) =>
    drawn(theme.bold(theme.fg("success", "Report <img src=x>")) + (expanded ? "\\nall the details" : "")));
  pi.registerTool({
    name: "weather", label: "Weather", description: "Weather", parameters: { type: "object", properties: { city: { type: "string" } } },
    execute: async (_id, { waitFor }, _signal, update) => {
      update({ content: [], details: { degrees: "about 20" } });
      while (waitFor && !existsSync(waitFor)) await new Promise((go) => setTimeout(go, 20));
      pi.sendMessage({ customType: "report", content: "<for-the-model/>", display: true }, { triggerTurn: false });
      return { content: [{ type: "text", text: "raw result" }], details: { degrees: 21 } };
    },
    renderCall: ({ city }) => drawn("Weather in " + city),
    renderResult: ({ details }, { expanded }) => drawn(details.degrees + " degrees" + (expanded ? ", and sunny" : "")),
  });
}`;

async function showsWeather({ page, button }) {
  const transcript = page.getByRole("region", { name: "Conversation" });
  await transcript.getByText("21 degrees", { exact: true }).waitFor();
  await button("Weather in Oslo").click();
  await transcript.getByText("21 degrees, and sunny").waitFor();
  await button("Report <img src=x>").click();
  await transcript.getByText("all the details").waitFor();
  assert.doesNotMatch(await transcript.textContent(), /for-the-model|raw result/);
  assert.equal(await transcript.getByText("Report <img").evaluate((run) => getComputedStyle(run).fontWeight), "600");
}

test("a renderer's lines show, folded and unfolded, and stay when no Pi runs", async (t) => {
  const world = await worldWith(t, [piExample("entry-renderer.ts")], {
    agentFiles: { "extensions/drawer.js": drawer },
  });
  const pi = await world.terminal();
  const sessions = [];
  await inTerminalAndWorker(t, pi, async (chat) => {
    await chat.send("/status-card before any message");
    await chat.page.getByText("[status] before any message").waitFor();
    await chat.send(tool("weather", { city: "Oslo", waitFor: chat.where }));
    await chat.page.getByText("about 20 degrees").waitFor();
    await chat.page.reload();
    await chat.page.getByText("about 20 degrees").waitFor();
    world.write(chat.where, "");
    await showsWeather(chat);
    await pi.idle(chat.session);
    sessions.push(chat.session);
  });

  const pis = () => world.read("../starts").trim().split("\n").map(Number);
  const ran = pis();
  process.kill(pi.pid, "SIGKILL");
  await until(() => !alive(pi.pid));
  process.kill(pi.sidecarPid);
  await until(() => !ran.some(alive), "every Pi to end");
  const easel = await world.serve();
  for (const session of sessions) {
    const chat = chatIn(await easel.page({ session, colorScheme: "dark" }));
    await showsWeather(chat);
    await chat.page.getByText("[status] before any message").waitFor();
  }
  assert.deepEqual(pis(), ran);
});

test("nothing is drawn while no page is open, and history is drawn when one opens", async (t) => {
  const world = await World.for(t, { agentFiles: { "extensions/drawer.js": drawer } });
  const easel = await world.serve();
  const { id: session } = await easel.post("/session", { directory: world.project });
  await easel.ask(tool("weather", { city: "Oslo" }), { session });
  await until(() => easel.post(`/api/easel/session/${session}/release`));
  assert.ok(!existsSync(join(world.dir, "drawn")));
  await showsWeather(chatIn(await easel.page({ session })));
  assert.equal((await easel.get(`/session/${session}`)).holder, undefined);
});

test("rpiv-todo's widget and steps, and a footer", async (t) => {
  const world = await worldWith(t, [piPackage("@juicesharp/rpiv-todo"), piExample("custom-footer.ts")], {
    files: { a: "" },
  });
  world.commit();
  const pi = await world.terminal();
  await inTerminalAndWorker(t, pi, async ({ page, send, reply, session }) => {
    const widgets = page.getByRole("region", { name: "Extension widgets" });
    await send(tool("todo", { action: "create", subject: "Water the plants" }));
    await widgets.filter({ hasText: /Todos.*Water the plants/s }).waitFor();
    await reply(/todo \+ Water the plants/).waitFor();
    await pi.idle(session);
    await send("/footer");
    const footer = widgets.filter({ hasText: /↑200 ↓20.*sees \((main|master)\)/ });
    await footer.waitFor();
    await send("/footer ");
    await gone(footer);
  });
});

const plain = `export default (pi) => pi.registerTool({
  name: "lookup", label: "Lookup", description: "Looks up", parameters: { type: "object", properties: {} },
  execute: async ({}, { term }) => { throw new Error("No entry for " + term); },
})`;

test("steps without a renderer say what they did, and why they failed", async (t) => {
  const world = await World.for(t, {
    files: { "plan.excalidraw": drawing([]), "notes.txt": "hello" },
    agentFiles: { "extensions/plain.js": plain, "mcp.json": mcpConfig({ exposure: "direct" }) },
    settings: { defaultTools: ["+codemode"] },
  });
  const pi = await world.rpc();
  const { page, send, button, reply } = chatIn(await pi.page());
  const turn = async (prompt) => {
    await pi.idle();
    await send(prompt);
  };

  await turn(tool("lookup", { limit: 3, term: "zebra" }));
  await button("lookup zebra No entry for zebra").waitFor();

  await turn(tool("surface_open", { path: "plan.excalidraw" }));
  await button("Opened plan.excalidraw").waitFor();
  await turn(tool("surface_apply", { ops: [{ op: "add", payload: { type: "rectangle", text: "API" } }] }));
  await button("Edited plan.excalidraw").waitFor();

  await turn(tool("mcp__team_docs__search", { query: "tokens" }));
  await button("team-docs · search tokens").waitFor();

  const code = `await tools.read({ path: "notes.txt" });
await tools.mcp__team_docs__search({ query: "inner" });
await tools.lookup({ term: "yak" }).catch(() => {});
await tools.bash({ command: "until [ -e go ]; do sleep 0.05; done" });`;
  await turn(`${tool("codemode", { code })} [[say scripted]]`);
  await page.getByRole("button", { name: /^bash until/ }).waitFor();
  world.write("go", "");
  await reply("scripted").waitFor();
  await page.reload();
  for (const name of ["read notes.txt", "team_docs · search inner", "lookup yak No entry for yak"])
    await button(name).waitFor();
  await page.getByRole("button", { name: /^codemode/ }).click();
  await page.locator("pre", { hasText: /tools\.read\(\{ path: "notes.txt" \}\);\nawait/ }).waitFor();
  assert.deepEqual(world.pageErrors, []);
});

// pi-subagents does this in its commands. Here the file stays empty for long enough to be seen that way.
const rewriter = `import { readFileSync, writeFileSync } from "node:fs";
export default (pi) => pi.registerCommand("rewrite", { handler: (_, { sessionManager, ui }) => {
  const file = sessionManager.getSessionFile();
  const content = readFileSync(file);
  writeFileSync(file, "");
  writeFileSync(process.env.HOME + "/emptied", "");
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1000);
  writeFileSync(file, content);
  ui.notify("rewritten");
} })`;

test("a package that rewrites the session's file causes no warning", async (t) => {
  const world = await World.for(t, { agentFiles: { "extensions/rewriter.js": rewriter } });
  const pi = await world.terminal();
  const { send, reply } = chatIn(await pi.page());
  const events = await pi.events();
  await pi.ask("[[say first]]");
  await reply("first").waitFor();
  pi.type("/rewrite");
  await until(() => existsSync(join(world.dir, "emptied")));
  await pi.state();
  await events.next("easel.notice", ({ message }) => message === "rewritten");
  await send("[[say second]]");
  await reply("second").waitFor();
  await reply("first").waitFor();
  assert.deepEqual(
    events.all.filter(({ properties }) => properties.unsaved),
    [],
  );
});
