// The page as a user handles it, and stored sessions for it to show.
import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { until } from "./wait.mjs";

export function chatIn(page) {
  const box = page.getByRole("textbox", { name: "Message" });
  const sidebar = page.getByRole("navigation", { name: "Sessions" });
  const button = (name, within = page) => within.getByRole("button", { name, exact: true });
  return {
    page,
    box,
    sidebar,
    button,
    prompt: (hasText) => page.locator("[data-role=user]", { hasText }),
    reply: (hasText) => page.locator("[data-role=assistant]", { hasText }),
    link: (id) => sidebar.locator(`a[href="#session=${id}"]`),
    session: () => new URLSearchParams(new URL(page.url()).hash.slice(1)).get("session"),
    holds: (text) => until(async () => (await box.inputValue()) === text, `the draft ${JSON.stringify(text)}`),
    async send(text, key = "Enter") {
      await box.fill(text);
      await box.press(key);
    },
    async menu(name) {
      await button("Session actions", page.getByRole("main")).click();
      await page.getByRole("menuitem", { name }).click();
    },
  };
}

/** Presses Ctrl+P once the page listens for it, which may be after its `load` event. */
export async function quickOpen(page) {
  await page.locator("#root > *").first().waitFor({ state: "attached" });
  await page.keyboard.press("Control+p");
}

const usage = { input: 9, output: 1, cacheRead: 0, cacheWrite: 0, totalTokens: 10, cost: { total: 0.25 } };

export const asked = (content) => ({ role: "user", content });

export function answered(content, stopReason = "stop", more = {}) {
  const blocks = typeof content === "string" ? [{ type: "text", text: content }] : content;
  return { role: "assistant", content: blocks, provider: "scripted", model: "sees", usage, stopReason, ...more };
}

/** A tool call and its result. */
export function called(name, args, text, { images = [], ...more } = {}) {
  const id = randomUUID();
  const content = [{ type: "text", text }, ...images];
  return [
    answered([{ type: "toolCall", id, name, arguments: args }], "toolUse"),
    { role: "toolResult", toolCallId: id, toolName: name, content, isError: false, ...more },
  ];
}

/** Writes a session of the world's project, and returns its id. A message with `after`, an index, branches off there. */
export function storeSession(world, messages) {
  const id = randomUUID();
  const start = Date.UTC(2025, 0, 1);
  const stamp = (at) => new Date(start + at).toISOString();
  const entries = messages.map(({ after, ...message }, at) => ({
    type: "message",
    id: `e${at}`,
    parentId: at ? `e${after ?? at - 1}` : null,
    timestamp: stamp(at),
    message: { ...message, timestamp: start + at },
  }));
  const header = { type: "session", version: 3, id, timestamp: stamp(0), cwd: world.project };
  const folder = `-${world.project.replaceAll("/", "-")}--`;
  const lines = [header, ...entries].map((entry) => `${JSON.stringify(entry)}\n`);
  world.write(join(world.agentDir, "sessions", folder, `2025_${id}.jsonl`), lines.join(""));
  return id;
}
