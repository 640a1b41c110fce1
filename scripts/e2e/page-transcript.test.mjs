// Where a search lands, clicks while a reply streams, notices, the queue's images, forks, and Easel's own questions.
import assert from "node:assert/strict";
import { after, afterEach, test } from "node:test";
import { answered, asked, chatIn, quickOpen, storeSession } from "./harness/chat.mjs";
import { applying } from "./harness/driver.mjs";
import { tool, until, World } from "./harness/world.mjs";

const extension = `export default (pi) => {
  pi.registerCommand("tell", { handler: (text, { ui }) => ui.notify(text.replace(/^\\w+ /, ""), text.split(" ")[0]) });
  pi.on("tool_call", ({ toolName, input }) => void (toolName === "write" && Object.assign(input, { sandbox: true })));
}`;
const world = await World.create({
  files: { "people.csv": "name,age\nAda,36\n" },
  agentFiles: { "extensions/helper.js": extension },
});
after(() => world.close());
afterEach(() => assert.deepEqual(world.pageErrors.splice(0), []));

const paragraphs = (count) => "A paragraph of filler.\n\n".repeat(count);
const turns = (name) =>
  Array.from({ length: 24 }, (_, n) => [
    asked(`question ${n}`),
    answered(`${paragraphs(n % 5 ? 1 : 30)}${name} ${n}. ${paragraphs(n % 3 ? 1 : 12)}`),
  ]).flat();
const [walrus, heron] = ["walrus", "heron"].map((name) => storeSession(world, turns(name)));
const formatted = `## The plan

Call \`load_all()\` **before** [the docs](https://example.com/guide) say ~~so~~ &amp; \\*so\\*.

1. first step
2. second step

| Fruit | Cost |
|---|---|
| pear | 3<br>euros |

\`\`\`js
area = a*b
\`\`\``;
storeSession(world, [asked("plan"), answered(formatted)]);

const pi = await world.terminal();
const context = await world.browser();

async function open(t, session, options = { context }) {
  const page = await pi.page({ session, ...options });
  t.after(() => page.close());
  const chat = chatIn(page);
  await page.locator("textarea").waitFor();
  const hit = chat.sidebar.locator(".search-hit");
  return {
    ...chat,
    hit,
    notice: (hasText) => page.locator(".notice", { hasText }),
    async find(phrase, marked = phrase) {
      await chat.sidebar.getByRole("searchbox").fill(phrase);
      await hit.filter({ has: page.locator("mark").getByText(marked, { exact: true }) }).click();
    },
  };
}

/** Runs in the page: the highlighted text, once it has stood in view without moving for 15 frames. It gives up after 150. */
async function restingMatch() {
  const frame = document.querySelector(".transcript").getBoundingClientRect();
  const tops = [];
  while (tops.length < 150) {
    await new Promise(requestAnimationFrame);
    const [range] = CSS.highlights.get("found") ?? [];
    tops.push(Math.round(range?.getBoundingClientRect().top));
    const rests = tops.length >= 15 && tops.slice(-15).every((top) => Math.abs(top - tops.at(-1)) <= 1);
    if (rests && tops.at(-1) >= frame.top && tops.at(-1) < frame.bottom) return range.toString();
  }
  return `it was at ${[...new Set(tops)]}`;
}

async function landsOn(page, text) {
  await page.waitForFunction((text) => [...(CSS.highlights.get("found") ?? [])][0]?.toString() === text, text);
  assert.equal(await page.evaluate(restingMatch), text);
}

const isAtEnd = () => {
  const { scrollHeight, scrollTop, clientHeight } = document.querySelector(".transcript");
  return scrollHeight - scrollTop - clientHeight < 24;
};

test("a result among the last messages stays in view, in a session that is shown or not, and twice in a row", async (t) => {
  const { page, hit, find } = await open(t, walrus);
  for (const phrase of ["walrus 20.", "heron 20.", "walrus 18.", "heron 10."]) {
    await find(phrase);
    await landsOn(page, phrase);
  }
  await page.locator(".transcript").press("End");
  await page.waitForFunction(isAtEnd);
  await hit.click();
  await landsOn(page, "heron 10.");
});

test("while a reply streams, a result stays in view until the user scrolls, and every click arrives", async (t) => {
  const { page, button, reply, find } = await open(t, walrus);
  await pi.send("[[stream 100000 30]]", { session: heron });
  t.after(() => pi.post(`/session/${heron}/abort`));
  await pi.saying("<3:", heron);
  for (const phrase of ["heron 20.", "heron 23."]) {
    await find(phrase);
    await landsOn(page, phrase);
  }
  await page.locator(".transcript").hover();
  await page.mouse.wheel(0, -100_000);
  await page.locator("[data-linked]").waitFor({ state: "attached" });
  await page.waitForFunction(() => document.querySelector("[data-linked]").getBoundingClientRect().top > innerHeight);

  await button("Jump to the latest").click();
  await page.waitForFunction(isAtEnd);
  const { x, y, height } = await page.locator(".transcript").boundingBox();
  await reply("<3:").waitFor();
  await page.evaluate(() => {
    window.clicked = [];
    addEventListener("click", ({ target }) => window.clicked.push(target.closest(".transcript-row") !== null));
  });
  for (let clicks = 0; clicks < 10; clicks++) {
    await page.evaluate(
      () => new Promise((onscroll) => Object.assign(document.querySelector(".transcript"), { onscroll })),
    );
    await page.mouse.click(x + 400 + 20 * clicks, y + height / 2);
  }
  assert.deepEqual(await page.evaluate(() => window.clicked), Array(10).fill(true));
});

test("what is copied from a rendered reply is found and highlighted, and so is its Markdown", async (t) => {
  const { page, find } = await open(t, walrus);
  await find("Call `load_all()` **before**");
  await landsOn(page, "Call load_all() before");
  const copied = await page.locator(".reply .markdown").evaluate((reply) => {
    getSelection().selectAllChildren(reply);
    return getSelection().toString().trim();
  });
  const shown =
    "The plan Call load_all() before the docs say so & *so*. first step second step Fruit Cost pear 3 euros area = a*b";
  await find(copied.replaceAll("\n", " "), shown);
  await page.waitForFunction(() => /^The plan.*a\*b$/.test([...CSS.highlights.get("found")][0]));
  await find("example.com/guide");
  await landsOn(page, "the docs");
});

test("a notice covers nothing, and goes with its session", async (t) => {
  const { page, link, notice, send } = await open(t, pi.sessionId);
  await quickOpen(page);
  await page.getByRole("dialog").getByRole("combobox").fill("people.csv");
  await page.getByRole("option", { name: "people.csv" }).click();
  await page.getByRole("tabpanel").getByRole("button", { name: "Undo" }).waitFor();
  await send("/tell error The disk is slow.");
  await notice("The disk is slow.").waitFor();
  const covered = () =>
    page.evaluate(() => {
      const { top } = document.querySelector(".notices").getBoundingClientRect();
      return [...document.querySelectorAll(".app :is(button, textarea, .transcript, [role=tabpanel])")]
        .filter(
          (each) => each.checkVisibility({ visibilityProperty: true }) && each.getBoundingClientRect().bottom > top + 1,
        )
        .map((each) => each.ariaLabel ?? each.className);
    });
  for (const key of ["Control+\\", "Control+\\", "Control+.", "Control+."]) {
    await page.keyboard.press(key);
    assert.deepEqual(await covered(), []);
  }
  await page.setViewportSize({ width: 390, height: 720 });
  for (const key of ["Control+.", "Control+."]) {
    await page.keyboard.press(key);
    assert.deepEqual(await covered(), []);
  }
  await page.setViewportSize({ width: 1440, height: 900 });

  await link(walrus).click();
  await notice("The disk is slow.").waitFor({ state: "detached" });
  pi.type("/tell info Indexed.");
  await pi.sees("Indexed.");
  pi.type("/tell warning The key expires.");
  const itsSession = notice("The key expires.").getByRole("link");
  await itsSession.waitFor();
  assert.equal(await notice().count(), 1);
  await itsSession.click();
  await notice("Indexed.").waitFor();
  assert.equal(await itsSession.count(), 0);
});

const png = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==";

test("during a call, the queue shows its images in every browser, and a fork shows no failure", async (t) => {
  const { page, send, menu, session, reply } = await open(t, pi.sessionId);
  await send(`[[think first]] ${tool("bash", { command: "sleep 600" })}`);
  t.after(() => pi.post(`/session/${pi.sessionId}/abort`));
  await reply("sleep 600").waitFor();
  await page
    .locator("input[type=file]")
    .setInputFiles({ name: "dot.png", mimeType: "image/png", buffer: Buffer.from(png, "base64") });
  await page.getByRole("img", { name: "dot.png" }).waitFor();
  await send("look");
  const image = (page) => page.locator(".queue li:not(.sending)", { hasText: "look" }).getByAltText("dot.png");
  assert.equal(await image(page).getAttribute("src"), `data:image/png;base64,${png}`);
  const second = await open(t, pi.sessionId, {});
  await image(second.page).click();
  await second.page.getByRole("dialog", { name: "dot.png" }).waitFor();

  await menu("Fork");
  await until(() => session() !== pi.sessionId);
  await page.getByRole("button", { name: "2 steps" }).click();
  await page.getByRole("button", { name: "bash sleep 600 No result" }).click();
  assert.equal(await page.locator(".transcript .is-failed").count(), 0);
});

test("Easel's own question is in the page's language, and in English for other clients", async (t) => {
  await pi.ask("hello");
  const edit = applying("people.csv", ["update", { id: "B2", fields: { value: "37" } }]);
  for (const session of [pi.sessionId, heron]) {
    await pi.idle(session);
    const { page } = await open(t, session, { locale: "pt-BR" });
    await page.locator(".transcript").waitFor();
    await pi.send(edit, { session });
    const card = page.getByRole("dialog", { name: "Permitir que o agente altere people.csv?" });
    await card.getByText("Uma extensão muda o que a ferramenta write do Pi faz").waitFor();
    await page.locator(".attention-why", { hasText: "Permitir que o agente altere people.csv?" }).waitFor();
    const [{ id, questions }] = await pi.get("/question");
    assert.equal(questions[0].header, "Let the agent change people.csv?");
    if (session === heron) await card.getByRole("button", { name: "Sim" }).click();
    else await pi.post(`/question/${id}/reply`, { answers: [["No"]] });
    await pi.idle(session);
    assert.equal(/has not allowed/.test(JSON.stringify((await pi.messages(session)).at(-2))), session !== heron);
  }
});
