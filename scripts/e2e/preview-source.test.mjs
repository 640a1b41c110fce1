// The line that the model gets for an element, while its file is edited.
import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { after, afterEach, before, test } from "node:test";
import { PageDriver } from "./harness/driver.mjs";
import { openPreview } from "./harness/preview.mjs";
import { edit, lineOf, pick, sourcesIn, updateMark } from "./harness/sources.mjs";
import { startVite } from "./harness/vite.mjs";
import { textOf, until } from "./harness/world.mjs";

const files = {
  "index.html": '<!doctype html>\n<div id="root"></div>\n<script type="module" src="/src/main.jsx"></script>\n',
  "src/main.jsx": `import { createRoot } from "react-dom/client";
import { App } from "./App";
createRoot(document.getElementById("root")).render(<App />);
`,
  "src/App.jsx": `import { Menu } from "./Menu";
import { Total } from "./Total";

export function App() {
  return (
    <main>
      <Menu />
      <Total />
    </main>
  );
}
`,
  "src/Menu.jsx": `export function Menu() {
  return (
    <nav style={{ padding: 20 }}>
      <button id="open">Open</button>
      <button id="save">Save</button>
      <button id="quit">Quit</button>
    </nav>
  );
}
`,
  "src/Total.jsx": `import { memo } from "react";

export const Total = memo(function Total() {
  return <p id="total">3 euros</p>;
});
`,
};

let driver;
let world;
let preview;
before(async () => {
  driver = await PageDriver.create({});
  world = driver.world;
  preview = await openPreview(driver, (await startVite(world, "shop", "react", files)).url);
  await preview.app.locator("#total").waitFor();
  await preview.setPicking(true);
});
afterEach(() => assert.deepEqual(world.pageErrors.splice(0), []));
after(() => world.close());

const file = (name) => `shop/src/${name}.jsx`;
const at = (name, text) => lineOf(world, file(name), text);
const inApp = (name, text) => [
  at(name, text),
  `${name} (used at ${at("App", `<${name}`)})`,
  "App (used at shop/src/main.jsx:3)",
];
const sent = async () => sourcesIn((await driver.ask("this")).rows);

let updates = 0;
/** Adds three lines above a component, and waits until React has rendered it again. */
async function addLines(name) {
  const { code, ran } = updateMark(preview.app, `update${++updates}`);
  const moved = world.read(file(name)).replace("export", "console.debug(1);\nconsole.debug(2);\nexport");
  world.write(file(name), moved.replace("  return", `  ${code}\n  return`));
  await ran();
}

async function closeTab({ pane }) {
  await driver.page.getByRole("tab", { selected: true }).press("Delete");
  await pane.waitFor({ state: "detached" });
}

test("an element that is first picked after several hot updates has its line, and so have its components", async () => {
  for (const name of ["Menu", "App", "Menu"]) await addLines(name);
  await pick(driver, preview.app, ["nav", "#save", "#total"]);
  assert.deepEqual(await sent(), [inApp("Menu", "<nav"), inApp("Menu", '"save"'), inApp("Total", "<p")]);
});

test("a selected element keeps its source when its text changes, and when a sibling takes its line", async () => {
  await pick(driver, preview.app, ["#save"]);
  edit(world, file("Menu"), ">Save<", ">Keep<");
  await driver.chip.getByText("button Keep").waitFor();
  assert.deepEqual(await sent(), [inApp("Menu", '"save"')]);

  await pick(driver, preview.app, ["#open"]);
  edit(world, file("Menu"), '<button id="open"', '<button id="new">New</button>\n      <button id="open"');
  await preview.app.locator("#new").waitFor();
  assert.deepEqual(await sent(), [inApp("Menu", '"open"')]);
});

test("a message from the terminal has the line that was found after the last update, and waits for nothing", async () => {
  const { page, pi } = driver;
  const { requests } = world.model;
  const lookups = /\/preview\/source-lines|\/src\/\w+\.jsx/;
  const answerFor = (source) =>
    page.waitForResponse(async (response) => {
      const lines = response.url().includes("/preview/source-lines") ? await response.json() : [];
      return lines.some(({ file, line }) => `${file}:${line}` === source);
    });
  // On a busy machine the page may miss the half second altogether. Such a message has no row with details.
  let row;
  for (let attempt = 0; !row && attempt < 10; attempt++) {
    await pick(driver, preview.app, ["#quit"]);
    const found = answerFor(at("Menu", '"quit"').replace(/\d+$/, (line) => Number(line) + 3));
    await addLines("Menu");
    await found;
    await page.route(lookups, () => {});
    const known = requests.length;
    pi.command({ type: "prompt", message: "this" });
    await until(() => requests.length > known);
    await pi.idle();
    await page.unroute(lookups);
    const { messages } = requests[known];
    const got = messages.slice(messages.findLastIndex(({ role }) => role === "assistant") + 1).map(textOf);
    row = /^\{"id".*"style".*/m.exec(got.join("\n"))?.[0];
  }
  assert.deepEqual(sourcesIn([JSON.parse(row)]), [inApp("Menu", '"quit"')]);
});

test("a note's lines follow their files, with the preview open, on another page, or closed", async () => {
  const { page, pi } = driver;
  const note = async (comment) => {
    await pick(driver, preview.app, ["#quit"]);
    await page.keyboard.press("Control+Alt+m");
    await page.getByTestId("note").locator(":focus").waitFor();
    await page.keyboard.type(`${comment}\n`);
    await until(async () => (await pi.get(`/api/easel/session/${pi.sessionId}/draft`)).notes?.[0].prepared);
  };
  const goTo = async (address) => {
    await preview.app.locator("body").evaluate((_, address) => history.pushState(null, "", address), address);
    await until(async () => (await preview.address.inputValue()).endsWith(address));
  };
  await note("while it is open");
  await addLines("Menu");
  assert.deepEqual(await sent(), [inApp("Menu", '"quit"')]);

  await note("from another page");
  await goTo("/other");
  await addLines("App");
  await addLines("Menu");
  assert.deepEqual(await sent(), [inApp("Menu", '"quit"')]);

  await note("once it is closed");
  await closeTab(preview);
  edit(world, file("Menu"), "export", "\n\nexport");
  assert.deepEqual(await sent(), [inApp("Menu", '"quit"')]);
});

test("an element of Astro has the line on which its tag starts, after the toolbar has removed its attributes", async (t) => {
  const path = world.write("site/Buy.astro", '---\n---\n<h1>Shop</h1>\n<button\n  id="buy"\n>Buy</button>\n');
  const place = (loc) => `data-astro-source-file="${path}" data-astro-source-loc="${loc}"`;
  const toolbar = `for (const element of document.querySelectorAll("[data-astro-source-file]")) {
    element.removeAttribute("data-astro-source-file");
    element.removeAttribute("data-astro-source-loc");
  }`;
  const server = createServer((_, response) => {
    response.setHeader("content-type", "text/html");
    response.end(`<!doctype html><script type="module">${toolbar}</script>
      <h1 ${place("3:5")}>Shop</h1><button id="buy" ${place("6:2")}>Buy</button>`);
  }).listen(0, "127.0.0.1");
  t.after(() => server.close());
  await once(server, "listening");
  const { app, setPicking } = await openPreview(driver, `http://localhost:${server.address().port}`);
  await app.locator("#buy:not([data-astro-source-loc])").waitFor();
  await setPicking(true);
  await pick(driver, app, ["h1", "#buy"]);
  assert.deepEqual(await sent(), [["site/Buy.astro:3"], ["site/Buy.astro:4"]]);
});
