// Every screen, in light, in dark and on a phone. EASEL_PICTURES names a folder for a screenshot of each.
import assert from "node:assert/strict";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { drawing } from "../lib/drawing.mjs";
import { chatIn } from "./harness/chat.mjs";
import { PageDriver } from "./harness/driver.mjs";
import { notebookOf } from "./harness/jupyter.mjs";
import { PNG } from "./harness/surface.mjs";
import { tool, World } from "./harness/world.mjs";

/** Each file, and what shows that its view has loaded. */
const documents = {
  "plan.md": ["# Plan\n\n- [ ] Add **retries**\n", "h1"],
  "main.go": ["package main\n\nfunc main() {}\n", ".cm-content"],
  "rows.csv": ["name,age\nAda,36\nGrace,45\n", "canvas"],
  "sum.ipynb": [notebookOf("print(20 + 22)"), "section"],
  "map.excalidraw": [drawing({ a: "Web", b: "API" }), "canvas"],
  "dot.png": [Buffer.from(PNG, "base64"), "img"],
  "site.html": ['<!doctype html><html lang="en"><title>Site</title><button>Buy now</button>', "iframe"],
};

const looks = {
  light: {},
  dark: { colorScheme: "dark" },
  phone: { viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true },
};

let world, pi;
before(async () => {
  world = await World.create({
    files: Object.fromEntries(Object.entries(documents).map(([name, [content]]) => [name, content])),
  });
  world.commit();
  pi = await world.rpc();
  await pi.ask(`Add a file ${tool("write", { path: "new.txt", content: "hello\n" })} [[say I added \`new.txt\`.]]`);
});
after(() => world.close());

/** Runs in the page: the controls on screen that are too small for a finger. */
function smallTargets() {
  const controls = document.querySelectorAll(
    ":is(button, select, a[href], input:not([type=checkbox]), [role=menuitem], [role=option]):not(.excalidraw *, p *, .mention)",
  );
  return [...controls]
    .filter((control) => control.checkVisibility({ visibilityProperty: true }))
    .filter((control) => Math.min(control.offsetWidth, control.offsetHeight) < 44)
    .map((control) => `too small: ${control.outerHTML.slice(0, 100)}`);
}

/** Runs in the page: the fields on which iOS would zoom in. */
function smallFields() {
  return [...document.querySelectorAll("input, textarea, select")]
    .filter((field) => Number.parseFloat(getComputedStyle(field).fontSize) < 16)
    .map((field) => `small text: ${field.outerHTML.slice(0, 100)}`);
}

for (const [look, options] of Object.entries(looks)) {
  test(`${look}: no screen has a serious accessibility finding, a small touch target or a sideways scroll`, async () => {
    const page = await pi.page(options);
    const driver = await new PageDriver(world, pi, page).ready();
    const { button, reply } = chatIn(page);
    const findings = [];
    async function inspect(screen, shown) {
      await shown.first().waitFor();
      await page.evaluate(() =>
        Promise.allSettled(
          document
            .getAnimations()
            .filter((each) => each.effect.getTiming().iterations === 1)
            .map(({ finished }) => finished),
        ),
      );
      const overflows = await page.evaluate(() => document.documentElement.scrollWidth > innerWidth);
      const small = options.hasTouch
        ? [...(await page.evaluate(smallTargets)), ...(await page.evaluate(smallFields))]
        : [];
      // A menu hides the rest of the page from a screen reader, and keeps the keyboard from it.
      const violations = await driver.violations(screen === "menu" ? shown : page.locator("body"));
      findings.push(
        ...[...violations, ...small, ...(overflows ? ["scrolls sideways"] : [])].map((each) => `${screen}: ${each}`),
      );
      if (process.env.EASEL_PICTURES)
        await page.screenshot({ path: join(process.env.EASEL_PICTURES, `${look}-${screen}.png`) });
    }
    async function inspectPopup(screen, role, open) {
      await open();
      await inspect(screen, page.getByRole(role));
      await page.keyboard.press("Escape");
      await page.getByRole(role).waitFor({ state: "detached" });
    }

    await inspect("chat", reply("I added"));
    await inspectPopup("keys", "dialog", () => page.getByRole("region", { name: "Conversation" }).press("?"));
    await inspectPopup("menu", "menu", () => button("Session actions", page.getByRole("main")).click());
    await inspectPopup("branches", "dialog", () => chatIn(page).menu("Branches"));
    await inspectPopup("models", "dialog", () => page.getByRole("button", { name: /^Model/ }).click());
    await inspectPopup("quick-open", "dialog", () => driver.find("plan.md"));
    await inspectPopup("palette", "dialog", async () => {
      await page.keyboard.press("Control+k");
      await page
        .getByRole("option", { name: /^Settings/ })
        .first()
        .waitFor();
    });
    if (await page.getByRole("navigation", { name: "Sessions" }).isHidden()) await page.keyboard.press("Control+b");
    await inspect("sidebar", page.getByRole("navigation", { name: "Sessions" }));
    await inspectPopup("settings", "dialog", async () => {
      await button("Settings").click();
      await button("Easel").click();
      await page.getByText("Sessions at once").waitFor();
    });
    if (await page.getByRole("navigation", { name: "Sessions" }).isVisible()) await page.keyboard.press("Control+b");
    await page.keyboard.press("Control+.");
    await inspect("empty-panel", page.getByRole("navigation", { name: "Files" }));
    await page.keyboard.press("Control+.");
    await page.locator(".turn-changes").click();
    await inspect("changes", page.getByRole("region", { name: "Diffs" }).getByText("hello"));
    for (const [name, [, selector]] of Object.entries(documents))
      await inspect(name, (await driver.open(name)).locator(selector));
    await page.context().close();
    assert.deepEqual(findings, []);
  });
}

test("quick open takes the place of an open dialog", async () => {
  const page = await pi.page();
  const driver = await new PageDriver(world, pi, page).ready();
  await chatIn(page).button("Branches").click();
  await page.getByRole("dialog").waitFor();
  await (await driver.open("main.go")).getByText("package main").waitFor();
});

test("Safari's Enter, which confirms a composition after its end, is no command in any field", async () => {
  const page = await pi.page();
  const driver = await new PageDriver(world, pi, page).ready();
  const confirmIn = (field) =>
    field.evaluate((element) =>
      element.dispatchEvent(
        new KeyboardEvent("keydown", { key: "Enter", keyCode: 229, bubbles: true, cancelable: true }),
      ),
    );
  await driver.find("rows.csv");
  assert.equal(await confirmIn(page.getByRole("dialog").getByRole("combobox")), true);
  await page.keyboard.press("Enter");
  const grid = driver.pane("rows.csv").getByTestId("data-grid-canvas");
  await grid.waitFor();
  const { x, y } = await grid.boundingBox();
  await page.mouse.click(x + 90, y + 80);
  await driver.chip.waitFor();
  await page.keyboard.press("Enter");
  const editor = driver.pane("rows.csv").locator("textarea");
  assert.equal(await confirmIn(editor), true);
  assert.equal(await editor.inputValue(), "Ada");
});

test("an old browser is told which versions work, in its language", async () => {
  const context = await world.browser({ locale: "pt-BR" });
  await context.addInitScript(() => delete Promise.withResolvers);
  await (await pi.page({ context }))
    .getByRole("alert")
    .getByText(/antigo demais.*Safari 17\.5/)
    .waitFor();
});

test("the sidecar's errors are in the page's language", async () => {
  const page = await pi.page({ locale: "zh-CN" });
  await page.locator(".dock textarea").press("Control+p");
  await page.getByRole("option", { name: /main\.go/ }).click();
  await page.evaluate(() => {
    const key = Object.keys(sessionStorage).find((name) => name.startsWith("easel.panel"));
    sessionStorage.setItem(key, sessionStorage.getItem(key).replaceAll("main.go", "gone.go"));
  });
  await page.reload();
  await page.getByText("此文件不存在。").waitFor();
});
