// Other Pi packages beside Easel, in a terminal's session and in a worker.
import assert from "node:assert/strict";
import { join } from "node:path";
import { chatIn } from "./chat.mjs";
import { piScript, root, textOf, until, World } from "./world.mjs";

/** One of the popular packages in scripts/e2e/packages, and one of Pi's own examples. */
export const piPackage = (name) => join(root, "scripts/e2e/packages/node_modules", name);
export const piExample = (name) => join(piScript, "../../../examples/extensions", name);

/** A world in which these are installed after Easel. */
export const worldWith = (t, packages, options) => World.for(t, { ...options, packages: [root, ...packages] });

/** Runs `use` as two subtests: in the terminal's session, and in a worker. `browser` has Playwright's options for each. */
export async function inTerminalAndWorker(t, pi, use, browser = {}) {
  const { id: workerSession } = await pi.post("/session");
  for (const [where, session] of Object.entries({ terminal: pi.sessionId, worker: workerSession })) {
    await t.test(`in a ${where}`, async () => {
      const chat = chatIn(await pi.page({ session, ...browser[where] }));
      await use({ ...chat, session, where, inTerminal: where === "terminal" });
      await chat.page.close();
      assert.deepEqual(pi.world.pageErrors, []);
    });
  }
}

export const phone = { viewport: { width: 390, height: 780 }, hasTouch: true, isMobile: true };

export const gone = (locator) => locator.waitFor({ state: "detached" });

/** Waits until the model has been given a tool's result that matches. */
export const toolResult = (world, pattern) =>
  until(
    () => lastResults(world).find((text) => pattern.test(text)),
    () => `a tool result like ${pattern}, among ${JSON.stringify(lastResults(world))}`,
  );

const lastResults = (world) =>
  (world.model.requests.at(-1)?.messages ?? [])
    .filter(({ role }) => role === "tool")
    .slice(-1)
    .map(textOf);

/** An MCP server on stdio, with one tool. */
export const mcpServer = `require("node:readline").createInterface({ input: process.stdin }).on("line", (line) => {
  const { id, method, params } = JSON.parse(line);
  const result = {
    initialize: { protocolVersion: params?.protocolVersion, capabilities: { tools: {} }, serverInfo: { name: "docs", version: "1" } },
    "tools/list": { tools: [{ name: "search", description: "Searches", inputSchema: { type: "object", properties: { query: { type: "string" } } } }] },
    "tools/call": { content: [{ type: "text", text: "found " + params?.arguments?.query }] },
  }[method];
  const answer = result ? { result } : { error: { code: -32601, message: "no such method" } };
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: "2.0", id, ...answer }));
});`;

export const mcpConfig = (server) =>
  JSON.stringify({ mcpServers: { "team-docs": { command: process.execPath, args: ["-e", mcpServer], ...server } } });

/** Loaded before Easel, this stands for a later Pi whose runner and whose `ctx.ui` cannot be patched. */
export const unpatchable = `import { ExtensionRunner } from "@earendil-works/pi-coding-agent";
const { prototype } = ExtensionRunner;
const wrap = prototype.wrapUIPromptContext;
Reflect.set(prototype, "wrapUIPromptContext", function (ui) { return Object.freeze(wrap.call(this, ui)); });
Object.freeze(prototype);
export default () => {};`;
