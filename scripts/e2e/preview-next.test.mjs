// The source of an element in a real Next.js project, with each of its bundlers.
import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { after, afterEach, before, test } from "node:test";
import { PageDriver } from "./harness/driver.mjs";
import { startNext } from "./harness/next.mjs";
import { openPreview } from "./harness/preview.mjs";
import { edit, lineOf, pick, sourcesIn } from "./harness/sources.mjs";
import { until } from "./harness/world.mjs";

const files = {
  "app/layout.jsx": "export default ({ children }) => <html><body>{children}</body></html>;\n",
  "app/(shop)/page.jsx": `import { Buy } from "./Buy";
import { Links } from "./Links";
import { Price } from "./Price";

export default function Page() {
  return (
    <main>
      <h1>Shop</h1>
      <Price />
      <Buy />
      <Links />
    </main>
  );
}
`,
  "app/(shop)/Price.jsx": `export async function Price() {
  return <p id="price">3 euros</p>;
}
`,
  "app/(shop)/Buy.jsx": `"use client";
export function Buy() {
  return <button id="buy">Buy</button>;
}
`,
  "app/(shop)/Links.jsx": `"use client";
export function Links() {
  return (
    <ul>
      <li>Help</li>
      <li id="terms">Terms</li>
    </ul>
  );
}
`,
};

/** They move the code that is served, which comments might not. */
const statements = "globalThis.a = 1;\n".repeat(6);

let driver;
before(async () => {
  driver = await PageDriver.create({});
});
afterEach(() => assert.deepEqual(driver.world.pageErrors.splice(0), []));
after(() => driver.world.close());

for (const [bundler, basePath] of [
  ["turbopack", ""],
  ["webpack", "/shop"],
]) {
  test(`with ${bundler}, server and client components name their lines, also after edits`, async () => {
    const { world } = driver;
    const file = (name) => `${bundler}/app/(shop)/${name}.jsx`;
    const at = (name, text) => lineOf(world, file(name), text);
    const expected = () => [
      [at("page", "<h1"), "Page"],
      [at("Price", "<p"), `Price (used at ${at("page", "<Price")})`, "Page"],
      [at("Buy", "<button"), `Buy (used at ${at("page", "<Buy")})`, "Page"],
      [at("Links", "Terms"), `Links (used at ${at("page", "<Links")})`, "Page"],
    ];
    const { url, stop } = await startNext(world, bundler, bundler, files, basePath);
    const { app, pane, setPicking } = await openPreview(driver, url);
    const hydrated = () => until(() => app.locator("#terms").evaluate((item) => Object.keys(item).length > 0));
    const sent = async (selectors) => {
      await hydrated(); // Next.js may answer an edit by loading the page anew
      await pick(driver, app, selectors);
      return sourcesIn((await driver.ask("these")).rows);
    };
    await hydrated();
    await setPicking(true);
    assert.deepEqual(await sent(["#buy"]), [expected()[2]]);

    // Page and Links are first picked after an edit of another module has moved them in their chunks.
    edit(world, file("Buy"), "export", `${statements}export`);
    edit(world, file("Buy"), ">Buy<", ">Order<");
    await app.getByText("Order").waitFor();
    edit(world, file("Price"), "export", `${statements}export`);
    edit(world, file("Price"), "3 euros", "4 euros");
    await app.getByText("4 euros").waitFor();
    assert.deepEqual(await sent(["h1", "#price", "#buy", "#terms"]), expected());

    edit(world, file("page"), "<h1>Shop", "<h2>New</h2>\n      <h1>Store");
    await app.getByRole("heading", { name: "Store" }).waitFor();
    assert.deepEqual(await sent(["h1", "#price", "#buy", "#terms"]), expected());

    await driver.page.getByRole("tab", { selected: true }).press("Delete");
    await pane.waitFor({ state: "detached" });
    await stop();
    // Its files would fit the next project's hints as well.
    rmSync(join(world.project, bundler), { recursive: true, maxRetries: 5 });
  });
}
