// Pointing at real Vite projects, which have no plugin of ours and no change.
import assert from "node:assert/strict";
import { after, afterEach, before, test } from "node:test";
import { PageDriver } from "./harness/driver.mjs";
import { openPreview, previewIn } from "./harness/preview.mjs";
import { startVite } from "./harness/vite.mjs";
import { tool, until } from "./harness/world.mjs";

const index = (entry) =>
  `<!doctype html>\n<html>\n<head><title>Shop</title></head>\n<body>\n<h1>Plain heading</h1>\n<div id="root"></div>\n<script type="module" src="/src/${entry}"></script>\n</body>\n</html>\n`;

const cart = (items, label = "Remove") => `import { useState } from "react";

export function Cart() {
  const [removed, setRemoved] = useState(0);
  return (
    <ul className="cart">
      {${JSON.stringify(items)}.map((item, at) => (
        <li key={at}>
          {item} <button style={{ background: "rgb(255, 0, 0)", border: 0 }} onClick={() => setRemoved(removed + 1)}>${label}</button>
        </li>
      ))}
      <li id="count">{removed} removed</li>
    </ul>
  );
}
`;
const main = `import { createRoot } from "react-dom/client";
import { Cart } from "./Cart";

const App = () => <main>
  <Cart />
  <a href="checkout" onClick={(event) => { event.preventDefault(); history.pushState(null, "", "checkout"); }}>Checkout</a>
</main>;
createRoot(document.getElementById("root")).render(<App />);
`;

let driver;
let react;
before(async () => {
  driver = await PageDriver.create({});
  const files = { "index.html": index("main.tsx"), "src/main.tsx": main, "src/Cart.tsx": cart(["Tea", "Milk"]) };
  react = await startVite(driver.world, "apps/shop", "react", files, "/shop/");
});
afterEach(() => assert.deepEqual(driver.world.pageErrors.splice(0), []));
after(() => driver.world.close());

const shop = () => previewIn(driver, react.url.slice("http://".length, -1));
const removeButton = (item) => shop().app.getByRole("listitem").filter({ hasText: item }).getByRole("button");
const selectedText = (id) =>
  shop()
    .app.locator(id)
    .evaluate((element) => element.parentElement.textContent);

test("a React app is opened, pointed at, edited and checked", async (t) => {
  await t.test(
    "a URL that a command printed opens with one click, under its base path, with routing and Back",
    async () => {
      const coloured = react.url.replace(/\d+/, "\\033[1m$&\\033[22m");
      await driver.ask(tool("bash", { command: `printf '  Local: \\033[36m${coloured}\\033[39m\\n'` }));
      for (const fold of [/step/, /^bash/]) {
        const closed = driver.page.locator("summary, [aria-expanded=false]").filter({ hasText: fold });
        if (await closed.count()) await closed.first().click();
      }
      await driver.page.getByRole("link", { name: react.url, exact: true }).click();
      const { app, pane, address } = shop();
      await removeButton("Tea").click();
      await app.getByText("1 removed").waitFor();
      await app.getByText("Checkout").click();
      await until(async () => (await address.inputValue()) === `${react.url}checkout`);
      await pane.getByRole("button", { name: "Back" }).click();
      await until(async () => (await address.inputValue()) === react.url);
      await pane.getByRole("button", { name: "Phone width" }).click();
      await until(() => app.locator("body").evaluate(() => innerWidth === 390));
      await pane.getByRole("button", { name: "Full width" }).click();
      assert.deepEqual(await driver.violations(pane), []);
    },
  );

  await t.test("a pick triggers nothing, and the model gets the element with its source and picture", async () => {
    const { app, setPicking } = shop();
    await setPicking(true);
    await removeButton("Milk").click();
    await driver.chip.getByText("button Remove").waitFor();
    const { text, rows, images } = await driver.ask("this one");
    assert.match(text, /@"localhost:\d+\/shop button Remove · 1 element" this one/);
    const [{ id, tag, role, source, components, style, width }] = rows;
    assert.deepEqual(
      { tag, role, source, components, background: style["background-color"] },
      {
        tag: "button",
        role: "button",
        source: "apps/shop/src/Cart.tsx:9",
        components: ["Cart (used at apps/shop/src/main.tsx:5)", "App (used at apps/shop/src/main.tsx:8)"],
        background: "rgb(255, 0, 0)",
      },
    );
    assert.equal(await selectedText(id), "Milk Remove");
    await app.getByText("1 removed").waitFor();
    const picture = await driver.page.evaluate(async (src) => {
      const image = Object.assign(new Image(), { src });
      await image.decode();
      const context = new OffscreenCanvas(image.width, image.height).getContext("2d");
      context.drawImage(image, 0, 0);
      return { width: image.width, corner: [...context.getImageData(3, 3, 1, 1).data] };
    }, images[0]);
    assert.deepEqual(picture.corner, [255, 0, 0, 255]);
    assert.ok(Math.abs(picture.width / 2 - width) <= 1);
  });

  await t.test("Shift+click adds, and the keys go to the parent and back", async () => {
    const { app } = shop();
    await removeButton("Tea").click();
    await driver.page.keyboard.press("ArrowUp");
    await driver.chip.getByText("li Tea Remove").waitFor();
    await driver.page.keyboard.press("ArrowDown");
    await driver.chip.getByText("button Remove").waitFor();
    await app.getByRole("heading").click({ modifiers: ["Shift"] });
    await driver.chip.getByText("2 elements").waitFor();
    const { rows } = await driver.ask("both");
    assert.deepEqual(
      rows.map(({ source }) => source),
      ["apps/shop/src/Cart.tsx:9", "apps/shop/index.html:5"],
    );
  });

  await t.test(
    "a selection and a note follow their elements through a hot reload that reuses their nodes",
    async () => {
      const { app } = shop();
      await removeButton("Tea").click();
      await driver.chip.getByText("button Remove").waitFor();
      await driver.page.keyboard.press("Control+Alt+m");
      await driver.page.getByTestId("note").locator(":focus").waitFor();
      await driver.page.keyboard.type("the tea one\n");
      await removeButton("Milk").click();
      await driver.chip.getByText("button Remove").waitFor();
      const followed = await driver.page.evaluateHandle(() => {
        const latest = {};
        addEventListener("message", ({ data }) => data.event === "followed" && Object.assign(latest, data.detail[0]));
        return latest;
      });
      driver.world.write("apps/shop/src/Cart.tsx", `// moved down\n${cart(["Jam", "Tea", "Milk"])}`);
      await removeButton("Jam").waitFor();
      await app.getByText("1 removed").waitFor(); // it was not loaded anew
      await until(async () => (await selectedText((await followed.jsonValue()).id)) === "Milk Remove");
      const { rows } = await driver.ask("still");
      assert.deepEqual(await Promise.all(rows.map(({ id }) => selectedText(id))), ["Tea Remove", "Milk Remove"]);
      assert.equal(rows[1].source, "apps/shop/src/Cart.tsx:10");

      driver.world.write("apps/shop/src/Cart.tsx", cart(["Jam", "Tea"]));
      await driver.chip.waitFor({ state: "detached" });
    },
  );

  await t.test("the agent checks its edit with an outline, a selector, the errors and a picture", async () => {
    const broken = cart(["Jam"], "Delete").replace(
      "  return (",
      '  console.error("bad %s", "price"); fetch("/missing.json", { method: "POST" });\n  return (',
    );
    const write = tool("write", { path: "apps/shop/src/Cart.tsx", content: broken });
    const read = (args) => `[[then surface_read ${JSON.stringify(args)} ]]`;
    const { text, rows, images } = await driver.ask(
      `${write} ${read({ scope: "document", picture: true })} ${read({ path: react.url, ids: ["li button", ".absent"] })}`,
    );
    assert.deepEqual(
      rows.map(({ role, text }) => `${role} ${text ?? ""}`),
      [
        "heading Plain heading",
        "main ",
        "list ",
        "listitem Jam",
        "button Delete",
        "listitem 1 removed",
        "link Checkout",
        "button Delete",
      ],
    );
    assert.match(text, /console error \(\d+ s ago.*"bad price"\nfailed request .*"POST \/missing\.json 404"/);
    assert.match(text, /nothing matches \[".absent"\]/);
    assert.equal(images.length, 1);
  });

  await t.test("the badge lists the errors, and one is sent with a click", async () => {
    const { pane } = shop();
    await pane.getByRole("button", { name: "2 errors" }).click();
    assert.deepEqual(await driver.violations(pane), []);
    const { requests } = driver.world.model;
    const known = requests.length;
    await driver.composer.fill("half a thought");
    await pane.getByRole("listitem").filter({ hasText: "bad price" }).getByRole("button", { name: "Send" }).click();
    await until(() => requests.length > known);
    await driver.pi.idle();
    assert.match(JSON.stringify(requests[known].messages.slice(-2)), /console error · 1 element.*fix it.*bad price/);
    assert.equal(await driver.composer.inputValue(), "half a thought");
  });
});

for (const [framework, files, source, components] of [
  [
    "svelte",
    {
      "src/main.js":
        'import { mount } from "svelte";\nimport App from "./App.svelte";\nmount(App, { target: document.getElementById("root") });',
      "src/App.svelte": '<script>import Buy from "./Buy.svelte";</script>\n<Buy />',
      "src/Buy.svelte": "<p>Only today</p>\n\n<button>Buy</button>",
    },
    "svelte/src/Buy.svelte:3",
    ["Buy (used at svelte/src/App.svelte:2)"],
  ],
  [
    "vue",
    {
      "src/main.js": 'import { createApp } from "vue";\nimport App from "./App.vue";\ncreateApp(App).mount("#root");',
      "src/App.vue": '<script setup>import Buy from "./Buy.vue";</script>\n<template><Buy /></template>',
      "src/Buy.vue": "<template><div><p>Only today</p><button>Buy</button></div></template>",
    },
    "vue/src/Buy.vue",
    ["Buy", "App"],
  ],
]) {
  test(`an element of ${framework} names its source, and its mention finds it again`, async () => {
    const { url, child } = await startVite(driver.world, framework, framework, {
      "index.html": index("main.js"),
      ...files,
    });
    const { app, pane, setPicking } = await openPreview(driver, url);
    await app.getByRole("button").waitFor();
    await setPicking(true);
    await app.getByRole("button").click();
    await driver.chip.getByText("button Buy").waitFor();
    const [row] = (await driver.ask("this")).rows;
    assert.deepEqual([row.source, row.components], [source, components]);

    await driver.page.getByRole("tab", { selected: true }).press("Delete");
    await pane.waitFor({ state: "detached" });
    await driver.page.getByTestId("mention").last().click();
    await driver.chip.getByText("button Buy").waitFor();
    await driver.page.getByRole("tab", { selected: true }).press("Delete");
    child.kill();
  });
}
