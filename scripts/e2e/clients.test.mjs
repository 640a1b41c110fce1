// Other people's clients: OpenCode's SDK and its own `run --attach`, and PiAgentUI's routes.
import assert from "node:assert/strict";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { createOpencodeClient } from "@opencode-ai/sdk/v2/client";
import { PNG } from "./harness/surface.mjs";
import { root, textIn, textOf, tool, until, World } from "./harness/world.mjs";

let world, pi;
before(async () => {
  world = await World.create({
    files: { "notes.txt": "old\n" },
    agentFiles: {
      "skills/tidy/SKILL.md": "---\nname: tidy\ndescription: Tidies\n---\nTidy things up.\n",
      "extensions/ask.ts": `export default (pi) => pi.registerCommand("ask", { handler: async (_, { ui }) => { await ui.select("Pick", ["x"]); } });`,
      "easel/ui/index.html": "<!doctype html><html><head><script src='/app.js'></script></head><body></body></html>",
      "easel/ui/app.js": `fetch(PI_BOOT_DATA.baseUrl + "/api/sessions", { headers: { Authorization: "Bearer " + PI_BOOT_DATA.token } })
        .then((response) => response.json()).then(({ sessions }) => { document.body.textContent = sessions.map(({ id }) => id); });`,
    },
    settings: { compaction: { keepRecentTokens: 1 } },
    easel: { uiDir: "ui" },
  });
  pi = await world.rpc();
});
after(() => world.close());

test("every reply and event fits the SDK's own types", async (t) => {
  const headers = { authorization: `Basic ${btoa(`opencode:${pi.token}`)}` };
  const sdk = createOpencodeClient({ baseUrl: pi.url, directory: world.project, headers, throwOnError: true });
  const checks = [];
  const check = async (type, call) => {
    const { data } = await call;
    checks.push([`Sdk.${type}Responses[200]`, data]);
    return data;
  };
  const abort = new AbortController();
  t.after(() => abort.abort());
  const events = [];
  const { stream } = await sdk.global.event({ signal: abort.signal });
  const listening = Array.fromAsync(stream, (event) => events.push(event));
  await until(() => events.length);

  const { id: sessionID } = await check("SessionCreate", sdk.session.create({ title: "typed" }));
  const edit = tool("edit", { path: "notes.txt", edits: [{ oldText: "old", newText: "new" }] });
  const text = `[[think so]] ${edit} ${tool("bash", { command: "echo out; exit 1" })} [[stream 2 1]]`;
  const parts = [
    { type: "text", text },
    { type: "file", mime: "image/png", url: `data:image/png;base64,${PNG}` },
  ];
  const model = { providerID: "scripted", modelID: "sees" };
  await check("SessionPrompt", sdk.session.prompt({ sessionID, parts, model, agent: "", variant: "low" }));
  await check("SessionCommand", sdk.session.command({ sessionID, command: "skill:tidy", arguments: "[[fail 400]]" }));
  await sdk.session.promptAsync({ sessionID, parts: [{ type: "text", text: "[[wait never]]" }] });
  await pi.saying("waiting", sessionID);
  await check("SessionStatus", sdk.session.status());
  await check("SessionMessages", sdk.session.messages({ sessionID, limit: 1 }));
  await check("SessionAbort", sdk.session.abort({ sessionID }));
  await check("SessionSummarize", sdk.session.summarize({ sessionID, ...model }));
  await sdk.session.promptAsync({ sessionID, parts: [{ type: "text", text: "/ask" }] });
  await until(async () => (await pi.get("/question")).length);
  const [{ id: requestID }] = await check("QuestionList", sdk.question.list());
  await check("QuestionReply", sdk.question.reply({ requestID, answers: [["x"]] }));

  const messages = await check("SessionMessages", sdk.session.messages({ sessionID }));
  const messageID = messages[3].info.id;
  await check("SessionMessage", sdk.session.message({ sessionID, messageID }));
  await check("SessionRevert", sdk.session.revert({ sessionID, messageID }));
  await check("SessionUnrevert", sdk.session.unrevert({ sessionID }));
  await check("SessionUpdate", sdk.session.update({ sessionID, title: "renamed" }));
  await check("SessionGet", sdk.session.get({ sessionID }));
  await check("SessionList", sdk.session.list());
  const fork = await check("SessionFork", sdk.session.fork({ sessionID, messageID }));
  await check("SessionDelete", sdk.session.delete({ sessionID: fork.id }));
  for (const [type, call] of Object.entries({
    GlobalHealth: sdk.global.health(),
    ConfigProviders: sdk.config.providers(),
    ConfigGet: sdk.config.get(),
    ProviderList: sdk.provider.list(),
    CommandList: sdk.command.list(),
    AppAgents: sdk.app.agents(),
    AppSkills: sdk.app.skills(),
    ToolIds: sdk.tool.ids(),
    ToolList: sdk.tool.list({ provider: "scripted", model: "sees" }),
    PathGet: sdk.path.get(),
    ProjectCurrent: sdk.project.current(),
    ProjectList: sdk.project.list(),
    PermissionList: sdk.permission.list(),
    FileList: sdk.file.list({ path: "." }),
    FileRead: sdk.file.read({ path: "notes.txt" }),
    FindFiles: sdk.find.files({ query: "notes" }),
    PtyList: sdk.pty.list(),
    LspStatus: sdk.lsp.status(),
    McpStatus: sdk.mcp.status(),
    VcsGet: sdk.vcs.get(),
  })) {
    await check(type, call);
  }
  abort.abort();
  await listening.catch(() => {});

  const partTypes = new Set(messages.flatMap((message) => message.parts.map(({ type }) => type)));
  assert.deepEqual([...partTypes].sort(), [
    "compaction",
    "file",
    "reasoning",
    "step-finish",
    "step-start",
    "text",
    "tool",
  ]);
  const theirs = events.filter(({ payload }) => !/^(easel\.|server\.heartbeat)/.test(payload.type));
  const eventTypes = new Set(theirs.map(({ payload }) => payload.type));
  for (const type of [
    "server.connected",
    "session.updated",
    "session.status",
    "session.idle",
    "session.error",
    "message.updated",
    "message.part.updated",
    "message.part.delta",
  ]) {
    assert.ok(eventTypes.has(type), type);
  }
  for (const { directory, payload } of theirs) {
    // PiAgentUI reads the part flat, which leaves no room for the SDK's numeric `time` beside it.
    if (payload.type === "message.part.updated") payload.properties.time = 0;
    checks.push(["Sdk.GlobalEvent", { directory, payload }]);
  }

  // `fit` infers literal types, and unlike a plain assignment allows the fields that we add.
  const lines = checks.map(([type, value]) => `fit<${type}>()(${JSON.stringify(value)});`);
  world.write(
    "fit.ts",
    `import type * as Sdk from "@opencode-ai/sdk/v2/types";\ndeclare function fit<T>(): <U extends T>(value: U) => void;\n${lines.join("\n")}\n`,
  );
  symlinkSync(join(import.meta.dirname, "node_modules"), join(world.project, "node_modules"));
  const flags = ["--noEmit", "--strict", "--skipLibCheck", "--module", "preserve", "--types", ""];
  const tsc = world.spawn(join(root, "node_modules/.bin/tsc"), [...flags, "fit.ts"]);
  assert.deepEqual([(await tsc.exited)[0], tsc.output], [0, ""]);
});

test("PiAgentUI's routes serve the same model", async () => {
  const sessionId = pi.sessionId;
  const sent = await pi.fetch("POST", "/api/messages/send", {
    sessionId,
    text: "[[say adapted]]",
    model: { providerID: "scripted", modelID: "sees" },
    directory: "",
  });
  assert.equal(sent.status, 202);
  await pi.idle();
  const { messages } = await pi.get(`/api/sessions/${sessionId}/messages?limit=&directory=undefined`);
  assert.deepEqual(messages, await pi.messages());
  assert.deepEqual(await sent.json(), { messageID: messages[0].info.id, sessionID: sessionId });

  const listed = (await pi.get("/api/sessions?directory=")).sessions.find(({ id }) => id === sessionId);
  assert.deepEqual([listed.status, listed.summary.tokens, listed.summary.cost > 0], ["idle", 110, true]);
  const context = await pi.get(`/api/sessions/${sessionId}/context`);
  assert.deepEqual(
    [context.available, context.tokens, context.contextWindow, context.modelID],
    [true, 110, 128000, "sees"],
  );
  assert.deepEqual(
    (await pi.get("/api/models")).models.map(({ id, supportsImages }) => [id, supportsImages]),
    [
      ["sees", true],
      ["text-only", false],
    ],
  );
  assert.ok((await pi.get("/api/tools/ids")).ids.includes("bash"));
  assert.match((await pi.get("/api/skills")).skills[0].content, /Tidy things up/);
  assert.ok((await pi.get("/api/commands/list")).commands.some(({ name }) => name === "ask"));

  await pi.post("/api/sessions/command", { sessionID: sessionId, command: "skill:tidy", arguments: "[[wait never]]" });
  await pi.saying("waiting");
  await pi.post("/api/sessions/abort", { sessionId });
  await pi.post(`/session/${sessionId}/summarize`);
  assert.match((await pi.get(`/api/sessions/${sessionId}/messages?limit=1`)).messages[0].info.summary, /A summary/);
});

test("another front end's build gets its secret from the link, and no served page holds it", async () => {
  const page = await pi.page();
  await page.getByText(pi.sessionId).waitFor();
  assert.equal(page.url(), `${pi.url}/`);
  await page.reload();
  await page.getByText(pi.sessionId).waitFor();
  for (const path of ["/", "/easel-boot.js"])
    assert.ok(!(await (await fetch(pi.url + path)).text()).includes(pi.token));
  assert.deepEqual(world.pageErrors, []);
});

test("opencode run --attach holds a conversation with Pi", async () => {
  const opencode = join(import.meta.dirname, `node_modules/opencode-${process.platform}-${process.arch}/bin/opencode`);
  const env = {
    OPENCODE_SERVER_PASSWORD: pi.token,
    OPENCODE_DISABLE_AUTOUPDATE: "1",
    OPENCODE_DISABLE_MODELS_FETCH: "1",
  };
  const run = async (...args) => {
    const child = world.spawn(opencode, ["run", "--attach", pi.url, ...args], {
      env,
      stdio: ["ignore", "pipe", "pipe"],
    });
    assert.equal((await child.exited)[0], 0, child.output);
    return child.output;
  };
  assert.match(await run("--title", "attached", "[[say", "hello-from-pi]]"), /^hello-from-pi$/m);
  const { id } = (await pi.get("/session")).find(({ title }) => title === "attached");
  assert.match(await run("--session", id, "[[say", "again]]"), /^again$/m);
  assert.deepEqual(world.model.requests.at(-1).messages.slice(1).map(textOf), [
    "[[say hello-from-pi]]",
    "hello-from-pi",
    "[[say again]]",
  ]);
  assert.equal(textIn((await pi.messages(id)).at(-1)), "again");
});
