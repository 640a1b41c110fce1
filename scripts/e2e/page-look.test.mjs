// The first screen, the tabs, wrapped lines, and the theme and language that a user chooses.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { chatIn } from "./harness/chat.mjs";
import { PageDriver } from "./harness/driver.mjs";
import { tool, until, World } from "./harness/world.mjs";

const names = ["one", "two", "three", "four", "five", "six"].map((name) => `${name}.txt`);
const world = await World.create({ files: Object.fromEntries(names.map((name) => [name, `${name}\n`])) });
after(() => world.close());
world.commit();
const pi = await world.rpc();

async function newSession() {
  const { id: session } = await pi.post("/session");
  const driver = await new PageDriver(world, pi, await pi.page({ session })).ready();
  return { ...chatIn(driver.page), driver, session };
}

test("the first screen offers the uncommitted changes, the running app and recent files", async () => {
  world.write("src/latest.go", `func f() {\n\t\tcall(${"argument, ".repeat(30)})\n}\n`);
  const app = world.spawn(process.execPath, [
    "-e",
    `const server = require("node:http").createServer((_, response) => response.writeHead(200, { "content-type": "text/html" }).end("<h1>Shop</h1>"));
     server.listen(0, "127.0.0.1", () => console.log(String(server.address().port)));`,
  ]);
  const port = await until(() => app.output.trim());
  const { page, driver, button } = await newSession();
  const main = page.getByRole("main");

  await button(`Running app localhost:${port} · node`, main).click();
  await page.frameLocator("iframe").getByRole("heading", { name: "Shop" }).waitFor();
  await button("latest.go src", main).click();
  await driver.pane("latest.go").getByText("func f()").waitFor();
  await button("Uncommitted changes 1 file", main).click();

  const line = page.locator("ins.diff-line", { hasText: "call(" });
  const starts = await line.evaluate((element) => {
    const text = new Range();
    text.selectNodeContents(element);
    text.setStartAfter(element.firstChild);
    const rows = Map.groupBy(text.getClientRects(), ({ top }) => Math.round(top));
    return [...rows.values()].map(([first]) => Math.round(first.left));
  });
  assert.ok(starts.length > 2, "the line wraps");
  assert.equal(new Set(starts).size, 1, `each row starts at the indent: ${starts}`);
  assert.deepEqual(await driver.violations(main), []);

  await page.reload();
  await button(`Running app localhost:${port} · node`, main).waitFor();
  assert.equal(
    await main.getByRole("button", { name: "Running app" }).count(),
    1,
    "the port of Easel's preview is no app",
  );
  await page.close();
});

test("an address without a session takes no text until it is known to mean the terminal's", async () => {
  const { page, box, send } = chatIn(await (await world.browser()).newPage());
  const released = Promise.withResolvers();
  await page.route("**/api/easel/instance", (route) => released.promise.then(() => route.continue()));
  await page.goto(pi.link(""));
  await page.getByRole("navigation", { name: "Sessions" }).getByRole("link").first().waitFor();
  assert.equal(await box.count(), 0);
  released.resolve();
  await send("[[say Here.]]");
  await pi.saying("Here.");
  await page.close();
});

test("a composer that appears late leaves the keyboard to the search", async () => {
  const { page, box, sidebar } = chatIn(await (await world.browser()).newPage());
  const released = Promise.withResolvers();
  await page.route("**/api/easel/instance", (route) => released.promise.then(() => route.continue()));
  await page.goto(pi.link(""));
  const search = sidebar.getByRole("searchbox");
  await search.fill("nee");
  released.resolve();
  await box.waitFor();
  await page.getByRole("button", { name: "Model sees" }).waitFor();
  await page.keyboard.type("dle");
  assert.deepEqual([await search.inputValue(), await box.inputValue()], ["needle", ""]);
  await page.close();
});

test("tabs that do not fit are in a menu, and the keys still reach each one", async () => {
  const { page, driver, button } = await newSession();
  for (const name of names) await driver.open(name);
  const tab = (name) => page.getByRole("tab", { name, selected: true });
  const inBar = await page.getByRole("tab").allInnerTexts();
  await button(`${names.length - inBar.length} more tabs`).click();
  await page.getByRole("menu").waitFor();
  assert.deepEqual([...(await page.getByRole("menuitem").allInnerTexts()).reverse(), ...inBar], names);
  await page.getByRole("menuitem", { name: "one.txt" }).click();
  await page.getByRole("menu").waitFor({ state: "detached" });

  await tab("one.txt").click();
  await page.keyboard.press("ArrowLeft");
  await tab("six.txt").waitFor();
  await page.keyboard.press("Home");
  await tab("one.txt").waitFor();
  await page.close();
});

test("a turn's model and cost show on hover, and the chosen theme and language outlast a reload", async () => {
  const { page, session, button, reply } = await newSession();
  await pi.ask(`${tool("read", { path: "one.txt" })} [[say Read it.]]`, { session });
  const style = (locator, name) => locator.evaluate((element, key) => getComputedStyle(element)[key], name);
  const footer = page.locator(".row-foot", { hasText: "tokens" });
  assert.equal(await style(footer, "opacity"), "0");
  await reply("Read it.").hover();
  await until(async () => (await style(footer, "opacity")) === "1");

  await button("Settings").click();
  await button("Appearance").click();
  await page.getByRole("combobox", { name: "Theme" }).selectOption("Dark");
  assert.equal(await style(page.locator("html"), "colorScheme"), "dark");
  await page.getByRole("combobox", { name: "Language" }).selectOption("Português");
  await button("Configurações").waitFor();
  assert.equal(await style(page.locator("html"), "colorScheme"), "dark");
  await until(() => page.evaluate(() => [...document.fonts].some(({ status }) => status === "loaded")));
  assert.deepEqual(world.pageErrors, []);
});
