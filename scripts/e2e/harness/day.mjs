// The setting of day.test.mjs: a user's repository, their packages, and their two browsers.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { rmSync } from "node:fs";
import { isDeepStrictEqual } from "node:util";
import { chatIn } from "./chat.mjs";
import { chromiumPath } from "./chromium.mjs";
import { PageDriver } from "./driver.mjs";
import { mcpConfig, piPackage, worldWith } from "./packages.mjs";
import { reviewIn } from "./review.mjs";
import { TIMEOUT } from "./wait.mjs";
import { textOf, tool, until } from "./world.mjs";

/** The text of shop.js, with these lines replaced. */
export const shop = (edits = {}) =>
  Array.from({ length: 30 }, (_, at) => `${edits[at + 1] ?? `const n${at + 1} = ${at + 1};`}\n`).join("");

const committed = {
  ".gitignore": ".env\n",
  "README.md": "# Shop\n",
  "index.html": `<!doctype html><title>Shop</title>
<button onclick="document.querySelector('p').textContent = 'Nothing happened'">Buy</button>
<p></p>
`,
  "prices.csv": "item,price\r\nTea,3\r\nMilk,2\r\n",
  "shop.js": shop(),
};

/** The user's own edits of shop.js. The first is staged, and the second is not. */
export const stagedLine = { 25: "const staged = true;" };
export const usersLines = { ...stagedLine, 30: "const unstaged = true;" };

const packages = [
  "@gotgenes/pi-permission-system",
  "@juicesharp/rpiv-todo",
  "@tintinweb/pi-subagents",
  "pi-mcp-adapter",
];

const permission = { "*": "allow", external_directory: "allow", bash: { "*": "allow", "rm *": "ask" } };

/** A repository with staged, unstaged, untracked and ignored work, and the popular packages. */
export async function usersProject(t) {
  const world = await worldWith(t, packages.map(piPackage), {
    files: committed,
    easel: { browser: chromiumPath() },
    agentFiles: {
      "mcp.json": mcpConfig(),
      "extensions/pi-permission-system/config.json": JSON.stringify({ permission }),
    },
  });
  const git = (...words) => execFileSync("git", words, { cwd: world.project, env: world.env, encoding: "utf8" });
  git("init", "--quiet", "--initial-branch=main");
  git("config", "user.name", "User");
  git("config", "user.email", "user@example.com");
  world.commit();
  world.write("shop.js", shop(stagedLine));
  world.write("plan.txt", "staged\n");
  git("add", "shop.js", "plan.txt");
  world.write("shop.js", shop(usersLines));
  world.write("README.md", "# Shop\n\nUnstaged.\n");
  world.write("scratch.txt", "untracked\n");
  world.write(".env", "KEY=ignored\n");
  return { world, git };
}

/** Waits until `read` gives exactly this, and fails with the difference. */
export async function becomes(read, expected) {
  await until(async () => isDeepStrictEqual(await read(), expected)).catch(async () =>
    assert.deepEqual(await read(), expected),
  );
}

/** A command that keeps the agent waiting until `open` is called. */
export function gateIn(world) {
  const path = world.write("../gate", "");
  return { call: tool("bash", { command: `while [ -e ${path} ]; do sleep 0.05; done` }), open: () => rmSync(path) };
}

/** What the model has been given in the turn whose prompt has this text: the prompt, hidden text, and tools' results. */
export function toldInTurn(world, text) {
  const isPrompt = (message) => message.role === "user" && textOf(message).includes(text);
  const { messages } = world.model.requests.findLast(({ messages }) => messages.some(isPrompt));
  const turn = messages.slice(messages.findLastIndex(isPrompt));
  const [[prompt, ...hidden], results] = ["user", "tool"].map((role) =>
    turn.filter((message) => message.role === role).map(textOf),
  );
  return { prompt, hidden, results };
}

/** A browser with storage of its own. Its other members are those of the tab that `visit` has opened last. */
export async function browserOf(world, options = {}) {
  const context = await world.browser(options);
  context.setDefaultTimeout(3 * TIMEOUT); // one wait may cover the start of a Pi with all its packages, and its turn
  const browser = {
    async visit(address) {
      const page = await context.newPage();
      Object.assign(browser, tabOf(world, page, options));
      await page.goto(address);
      await browser.box.waitFor();
    },
  };
  return browser;
}

function tabOf(world, page, { isMobile }) {
  const chat = chatIn(page);
  const press = (locator) => (isMobile ? locator.tap() : locator.click());
  return {
    ...chat,
    ...reviewIn(page),
    driver: new PageDriver(world, undefined, page),
    taskBar: page.getByRole("region", { name: "Task", exact: true }),
    press,
    async send(text) {
      await chat.box.fill(text);
      await (isMobile ? chat.button("Send").tap() : chat.box.press("Enter"));
    },
    /** Presses something in the sidebar, which a phone has to open first. */
    async choose(locator) {
      if (isMobile) await press(chat.button("Sidebar"));
      await press(locator);
    },
    /** Scrolls up until something is drawn. The conversation draws only what is near the screen. */
    async scrollBackTo(locator) {
      await page.getByRole("region", { name: "Conversation" }).hover({ position: { x: 5, y: 50 } });
      await until(async () => {
        if (await locator.count()) return true;
        await page.mouse.wheel(0, -200);
        await page.evaluate(() => new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn))));
      }, `${locator} in the conversation`);
    },
    /** The receipts within an element, each as its target, its outcome, its comment and the lines that it shows. */
    receiptsIn: (within) =>
      within
        .getByTestId("receipt")
        .evaluateAll((receipts) =>
          receipts.map((receipt) =>
            [...receipt.querySelectorAll("header .clip, .receipt-outcome, :scope > p, .diff-line")].map(
              ({ textContent }) => textContent,
            ),
          ),
        ),
  };
}
