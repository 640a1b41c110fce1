// The page on stored history: long sessions, hostile content, accessibility and languages. No Pi runs here.
import assert from "node:assert/strict";
import { after, afterEach, test } from "node:test";
import { violationsIn } from "./harness/accessibility.mjs";
import { answered, asked, called, chatIn, storeSession } from "./harness/chat.mjs";
import { PNG } from "./harness/surface.mjs";
import { until, World } from "./harness/world.mjs";

const world = await World.create();
after(() => world.close());
afterEach(() => assert.deepEqual(world.pageErrors.splice(0), []));
const easel = await world.serve();
const context = await world.browser();

async function open(t, session, options = { context }) {
  const page = await easel.page({ session, ...options });
  t.after(() => page.close());
  return chatIn(page);
}

async function unfold(page) {
  const folded = page.locator(".fold > [aria-expanded=false]");
  while (await folded.count()) await folded.first().dispatchEvent("click");
}

const long = storeSession(
  world,
  Array.from({ length: 600 }, (_, turn) => [
    asked(`question ${turn}.`),
    ...called("bash", { command: "make" }, turn === 20 ? "a needle in the output" : "built"),
    answered(`answer ${turn}.\n\n${"Some words. ".repeat(turn % 50)}`),
  ]).flat(),
);

test("a long session opens at its end, draws only what is near, and loads earlier turns in place", async (t) => {
  const { page, prompt, reply } = await open(t, long);
  await reply("answer 599.").waitFor();
  const transcript = page.getByRole("region", { name: "Conversation" });
  await until(() => transcript.evaluate((list) => list.scrollHeight - list.scrollTop - list.clientHeight < 2));

  const held = Promise.withResolvers();
  await page.route(/before=/, (route) => held.promise.then(() => route.continue()), { times: 1 });
  await transcript.press("Home");
  await until(() => transcript.evaluate((list) => list.scrollTop === 0));
  const top = async () => (await prompt("question 590.").boundingBox()).y;
  const before = await top();
  held.resolve();
  await until(() => transcript.evaluate((list) => list.scrollTop > 1000));
  await until(async () => Math.abs((await top()) - before) < 2, "the rows to stay where they were");
  assert.ok((await page.locator("[data-role]").count()) < 30);
  await transcript.press("End");
  await until(() => transcript.evaluate((list) => list.scrollHeight - list.scrollTop - list.clientHeight < 2));
});

test("search leads to the message, by keyboard alone, and so does its address", async (t) => {
  const { page, box, sidebar } = await open(t, "");
  await box.press("Control+k");
  await page.keyboard.type("NEEDLE in");
  await page.keyboard.press("Enter"); // no title has it, so the palette goes on to the search
  await sidebar.locator("mark", { hasText: "needle in" }).waitFor();
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("Enter");
  const inView = () =>
    until(async () => {
      const { y } = await page.locator("samp", { hasText: "a needle in the output" }).boundingBox();
      return y > 50 && y < 300;
    });
  await inView();
  await page.reload();
  await inView();
});

test("a large output, its image and a long prompt load only on demand", async (t) => {
  const images = [{ type: "image", mimeType: "image/png", data: PNG }];
  const session = storeSession(world, [
    asked(`${"long ".repeat(20_000)}end of prompt`),
    ...called("bash", { command: "dump" }, `${"line\n".repeat(5000)}end of output`, { images }),
    answered("dumped"),
  ]);
  const { page, button, prompt, reply } = await open(t, session);
  await reply("dumped").waitFor();
  const partsFetched = () =>
    performance.getEntriesByType("resource").filter(({ name }) => name.includes("/part/")).length;
  assert.equal(await page.evaluate(partsFetched), 0);
  await button("bash dump").click();
  await reply("end of output").getByRole("img", { name: "Image" }).waitFor();
  assert.equal(await prompt("end of prompt").count(), 0);
  await button("Show all").click();
  await prompt("end of prompt").waitFor();
});

test("Markdown, tool output, file names and SVG run no script and load nothing, even without the CSP", async (t) => {
  const bait = `${easel.url}/bait`;
  const html = `<img src="${bait}" onerror="window.ran=1"><script>window.ran=1</script><iframe src="${bait}"></iframe>`;
  const svg = btoa(`<svg xmlns="http://www.w3.org/2000/svg" onload="top.ran=1"><image href="${bait}"/></svg>`);
  const markdown = [
    html,
    `inline ${html} &lt;script&gt; <style>@import "${bait}"</style>`,
    `![remote](${bait}) ![relative](/bait) ![own](data:image/svg+xml;base64,${svg})`,
    "[a](javascript:window.ran=1) [b](JaVa&#x53;cript:window.ran=1) [c](data:text/html,x) [d](/#token=x) <javascript:x>",
    `$\\href{javascript:window.ran=1}{e}$ $\\includegraphics{${bait}}$ $\\htmlStyle{background:url(${bait})}{f}$`,
    `\`\`\`html"><img/src=${bait}>\n${html}\n\`\`\``,
    `\`\`\`html\n${html}\n\`\`\``,
  ];
  const session = storeSession(world, [
    asked([
      { type: "text", text: html },
      { type: "image", mimeType: "image/svg+xml", data: svg },
    ]),
    ...called("bash", { command: html }, `\x1b]8;;javascript:window.ran=1\x07link\x1b]8;;\x07\x1b[31m${html}`),
    ...called("read", { path: `${html}.html` }, html),
    ...called(html, { [html]: html }, html, { details: { output: {}, exit: html } }),
    answered(markdown.join("\n\n")),
  ]);
  const unguarded = await world.browser({ bypassCSP: true, viewport: { width: 1440, height: 3000 } });
  const loads = [];
  unguarded.on("request", (request) => request.url().includes("bait") && loads.push(request.url()));
  const { page, reply } = await open(t, session, { context: unguarded });
  await reply().locator(".katex").first().waitFor();
  await unfold(page);
  await reply().locator(".tool .hljs-tag").first().waitFor();
  await page.waitForFunction(() => [...document.images].every(({ complete }) => complete));

  assert.ok((await reply().textContent()).includes(`inline ${html} <script>`));
  assert.equal(
    await page.locator("body :is(#root script, iframe, style, object, embed, [onerror], [onload])").count(),
    0,
  );
  assert.deepEqual(
    await reply()
      .locator("[href]")
      .evaluateAll((links) => links.map(({ href }) => href).filter((href) => !href.startsWith("http"))),
    [],
  );
  assert.equal(await reply().getByRole("link", { name: "remote" }).getAttribute("rel"), "noopener noreferrer");
  assert.equal(await page.evaluate(() => window.ran), undefined);
  assert.deepEqual(loads, []);
});

const patch = "--- a\n+++ a\n@@ -1,2 +1,2 @@\n same\n-old\n+new\n";
const colours = [30, 31, 32, 33, 34, 35, 36, 37, 90, 93, 97, 41].map((code) => `\x1b[${code}m${code} colour\x1b[0m`);
const varied = storeSession(world, [
  asked("show me everything"),
  ...called("edit", { path: "a" }, "done", { details: { patch } }),
  ...called("bash", { command: "paint" }, colours.join(" "), { isError: true }),
  answered("# Title\n\n> A [link](https://example.com), `code`\n\n|a|\n|-|\n|1|\n\n```js\nif (f(1)) 'a'; // b\n```"),
  answered([], "error", { errorMessage: "overloaded" }),
  answered("half", "aborted"),
]);

for (const colorScheme of ["light", "dark"]) {
  test(`axe finds nothing serious in ${colorScheme}`, async (t) => {
    const { page, box, button, reply } = await open(t, varied, {
      colorScheme,
      viewport: { width: 1440, height: 1200 },
    });
    const check = async (screen) =>
      assert.deepEqual({ [screen]: await violationsIn(page.locator("html")) }, { [screen]: [] });
    await reply().locator(".hljs-keyword").waitFor();
    await unfold(page);
    await page.locator("ins").waitFor();
    await page.route(/\/command\?/, (route) => route.fulfill({ json: [] }));
    await box.clear(); // the session keeps the draft of the other colour scheme
    await box.fill("/");
    await page.getByRole("option").first().waitFor();
    await check("transcript and suggestions");
    await button("Branches").click();
    await page.getByRole("option", { name: "half" }).waitFor();
    await check("branches");
    await page.keyboard.press("Escape");
    await page.locator("[aria-label=Branches]:focus").waitFor();
    await button("Session actions").first().press("Enter");
    await page.getByRole("menu").waitFor();
    await check("menu");
  });
}

for (const [locale, lang, message, send, stopped] of [
  ["zh-CN", "zh-Hans", "消息", "发送", "已停止"],
  ["pt-BR", "pt", "Mensagem", "Enviar", "Interrompido"],
  ["de-DE", "en", "Message", "Send", "Stopped"],
]) {
  test(`a browser in ${locale} gets the page in ${lang}`, async (t) => {
    const { page, button, reply } = await open(t, varied, { locale });
    await page.getByRole("textbox", { name: message }).waitFor();
    await button(send).waitFor();
    await reply(stopped).waitFor();
    assert.equal(await page.locator("html").getAttribute("lang"), lang);
  });
}

test("a browser fetches only its own language, without waiting for the page's code", async (t) => {
  const page = await (await world.browser({ locale: "pt-BR" })).newPage();
  t.after(() => page.close());
  const catalogues = [];
  page.on("request", (request) => catalogues.push(...(request.url().match(/(?<=assets\/)(en|zh|pt)(?=-)/g) ?? [])));
  await page.route("**/assets/page-*.js", async (route) => {
    await until(() => catalogues.length > 0, "a request for the catalogue");
    await route.continue();
  });
  await page.goto(easel.link(varied));
  await page.getByRole("textbox", { name: "Mensagem" }).waitFor();
  assert.deepEqual(catalogues, ["pt"]);
});
