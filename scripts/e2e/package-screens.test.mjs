// Real packages' terminal components, answered from the page by keyboard and by touch.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { chatIn } from "./harness/chat.mjs";
import {
  gone,
  inTerminalAndWorker,
  mcpConfig,
  phone,
  piExample,
  piPackage,
  toolResult,
  unpatchable,
  worldWith,
} from "./harness/packages.mjs";
import { root, tool, until, World } from "./harness/world.mjs";

function screenIn(page) {
  const card = page.getByRole("dialog", { name: "An extension's screen" });
  const grid = card.getByRole("application");
  return {
    card,
    grid,
    shows: (text) => grid.filter({ hasText: text }).waitFor(),
    async press(...keys) {
      for (const key of keys) await grid.press(key);
    },
    async tap(...names) {
      for (const name of names) await card.getByRole("button", { name, exact: true }).tap();
    },
  };
}

const options = (...labels) => labels.map((label) => ({ label, value: label, description: `It is ${label}` }));
const question = tool("question", { question: "Which <b>colour</b>?", options: options("red", "blue") });

test("Pi's examples", async (t) => {
  const world = await worldWith(
    t,
    ["question.ts", "questionnaire.ts", "tools.ts", "todo.ts", "handoff.ts"].map(piExample),
  );
  const pi = await world.terminal();
  await inTerminalAndWorker(t, pi, async ({ page, send, box, button, holds, session, inTerminal }) => {
    const screen = screenIn(page);

    await send(question);
    await screen.shows("Which <b>colour</b>?");
    assert.ok(await box.evaluate((element) => element === document.activeElement), "during a run it takes no focus");
    await page.reload();
    await screen.shows("> 1. red");
    await screen.press("ArrowDown");
    await screen.shows("> 2. blue");
    if (inTerminal) await pi.sees("> 2. blue");
    await screen.press("Enter");
    await toolResult(world, /selected: 2\. blue/);
    await pi.idle(session);

    const questions = ["Size", "Shape"].map((id) => ({ id, prompt: `Which ${id}?`, options: options("one", "two") }));
    await send(tool("questionnaire", { questions }));
    await screen.shows("Which Size?");
    await screen.press("Enter", "ArrowDown", "ArrowDown", "Enter");
    await page.keyboard.type("Oval é");
    await screen.press("Enter");
    await screen.shows("Ready to submit");
    await screen.press("Enter");
    await toolResult(world, /one.*Oval é/s);
    await pi.idle(session);

    await send(question);
    await screen.shows("> 1. red");
    await button("Stop").click();
    await gone(screen.card);
    await pi.idle(session);
    assert.equal((await pi.state(session)).stuck, undefined);

    await send("/tools");
    await screen.shows(/read +enabled/);
    await page.keyboard.press("Space"); // a command's screen has taken the keyboard
    await screen.shows(/read +disabled/);
    await page.keyboard.press("Escape");
    await gone(screen.card);

    await page.keyboard.type("/todos "); // and has given it back
    await page.keyboard.press("Enter");
    await screen.shows("No todos yet");
    await pi.post(`/api/easel/session/${session}/stop`);
    await gone(screen.card);

    await send("/handoff the next task");
    const editor = page.getByRole("dialog", { name: "Edit handoff prompt" }).getByRole("textbox");
    await editor.fill("edited in the page");
    await button("Submit").click();
    await holds("edited in the page");
    if (inTerminal) await pi.sees("Handoff ready");
  });
});

test("a phone answers by touch, and the first answer wins", async (t) => {
  const world = await worldWith(t, [piExample("question.ts")]);
  const pi = await world.terminal();
  const byTouch = async ({ page, session, inTerminal }) => {
    const screen = screenIn(page);
    await pi.send(question, { session });
    await screen.shows("> 1. red");
    await screen.tap("Down", "Down", "Enter");
    await screen.card.getByRole("textbox").focus();
    await page.keyboard.insertText("绿色x");
    await screen.tap("Backspace");
    await screen.shows(/绿色(?!x)/);
    const overflow = await screen.grid.evaluate((grid) => grid.scrollWidth - grid.clientWidth);
    if (!inTerminal) assert.equal(overflow, 0, "a worker draws it at the page's width");
    await screen.tap("Enter");
    await toolResult(world, /wrote: 绿色$/);
  };
  await inTerminalAndWorker(t, pi, byTouch, { terminal: phone, worker: phone });

  await pi.idle();
  await pi.send(question);
  const [{ id }] = await until(async () => (await pi.get("/question")).length > 0 && pi.get("/question"));
  const press = (...keys) => pi.post(`/api/easel/session/${pi.sessionId}/screen/${id}`, { keys });
  await pi.sees("> 1. red");
  await press("\r", ..."stray", "\r");
  await toolResult(world, /selected: 1\. red/);
  await assert.rejects(press("x"), { status: 404 });
  await pi.idle();
  assert.doesNotMatch(pi.screen(), /stray/, "keys that come too late do not reach Pi's editor");
});

test("packages that have plain dialogs keep them in a worker", async (t) => {
  const world = await worldWith(
    t,
    ["@juicesharp/rpiv-ask-user-question", "@gotgenes/pi-permission-system"].map(piPackage),
    {
      agentFiles: {
        "extensions/pi-permission-system/config.json": JSON.stringify({
          permission: { "*": "allow", bash: { "*": "ask" } },
        }),
      },
    },
  );
  const pi = await world.terminal();
  await inTerminalAndWorker(t, pi, async ({ page, send, button, session, where, inTerminal }) => {
    const screen = screenIn(page);
    const choose = (name) => page.getByRole("dialog").getByRole("button", { name }).first().click();

    await send(
      tool("ask_user_question", {
        questions: [{ question: "Which fruit?", header: "Fruit", options: options("fig", "plum") }],
      }),
    );
    if (inTerminal) {
      await screen.shows("Which fruit?");
      await screen.press("ArrowDown", "Enter");
    } else await choose(/plum/);
    await toolResult(world, /plum/);
    await pi.idle(session);

    await send(tool("bash", { command: `touch stopped-${where}` }));
    await page.getByRole("dialog").getByText(`stopped-${where}`).first().waitFor();
    await button("Stop").click();
    await gone(page.getByRole("dialog"));
    await pi.idle(session);
    assert.ok(!existsSync(join(world.project, `stopped-${where}`)));

    await send(tool("bash", { command: `echo allowed-${where}` }));
    if (inTerminal) {
      await screen.shows(`allowed-${where}`);
      await screen.press("Enter");
    } else await choose(/^Yes/);
    await toolResult(world, new RegExp(`^allowed-${where}`));
  });
});

test("/ps and both /mcp", async (t) => {
  for (const [packages, commands] of [
    [["@aliou/pi-processes", "pi-mcp-adapter"], { "/ps": /Processes/i, "/mcp": /team-docs/ }],
    [[], { "/mcp": /team-docs/ }],
  ]) {
    const world = await worldWith(t, packages.map(piPackage), { agentFiles: { "mcp.json": mcpConfig() } });
    const pi = await world.terminal();
    await inTerminalAndWorker(t, pi, async ({ page, session }) => {
      const screen = screenIn(page);
      for (const [command, shown] of Object.entries(commands)) {
        await pi.send(command, { session });
        await screen.shows(shown);
        await screen.press("Escape");
        await gone(screen.card);
      }
    });
  }
});

const nesting = `const lines = (text, handleInput) => ({ render: () => [text], invalidate() {}, handleInput });
export default (pi) => {
  pi.registerCommand("nest", { handler: async (_, { ui }) => {
    const answer = await ui.custom((tui, _theme, _keys, done) => lines("outer", (key) => {
      if (key === "d") return void ui.confirm("On top?", "").then(done);
      const inner = tui.showOverlay(lines("inner", () => inner.hide()));
    }), { overlay: true });
    ui.notify("nest gave " + answer);
  } });
  pi.registerCommand("vim", { handler: (_, { ui }) => ui.custom((tui, _theme, _keys, done) => {
    tui.stop();
    require("node:child_process").spawnSync("sh", ["-c", "echo in the editor; read line"], { stdio: "inherit" });
    tui.start();
    done();
    return lines("");
  }) });
}`;

test("overlays nest, and a component that needs the real terminal says so", async (t) => {
  const world = await World.for(t, { agentFiles: { "extensions/nesting.js": nesting } });
  const pi = await world.terminal();
  await inTerminalAndWorker(t, pi, async ({ page, send, button, inTerminal }) => {
    const screen = screenIn(page);
    await send("/nest");
    await screen.shows("outer");
    await screen.press("o");
    await screen.shows(/outer\s+inner/);
    await screen.press("x");
    await screen.shows(/^outer\s*$/);
    await screen.press("d");
    await button("Yes").click();
    await page.getByText("nest gave true").waitFor();
    await gone(screen.card);

    await send("/vim");
    if (!inTerminal) return page.getByText("This needs a real terminal").waitFor();
    await page.getByText("Pi is waiting in the terminal").waitFor();
    await pi.sees("in the editor");
    pi.keys("Enter");
    await gone(screen.card);
  });
});

test("without the patches, a screen names the terminal", async (t) => {
  const world = await World.for(t, {
    packages: [],
    agentFiles: { "extensions/nesting.js": nesting },
    files: { "../first.js": unpatchable },
  });
  const pi = await world.terminal(["-e", "../first.js", "-e", root]);
  const { page, send } = chatIn(await pi.page());
  await send("/nest");
  await page
    .getByRole("alert")
    .getByText(/Go to the terminal that runs Pi in/)
    .waitFor();
  assert.deepEqual(await pi.get("/question"), []);
});
