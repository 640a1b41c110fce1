// Makes the README's picture from the demo, after scripts/build: node scripts/e2e/record-screenshot.mjs
import { readFileSync } from "node:fs";
import { startDemo } from "../lib/demo.mjs";
import { chatIn } from "./harness/chat.mjs";
import { PageDriver } from "./harness/driver.mjs";
import { reviewIn } from "./harness/review.mjs";
import { binary, piScript, root, until, World } from "./harness/world.mjs";

const typeface = `${root}/httpfront/web/node_modules/@fontsource-variable/inter/files/inter-latin-wght-normal.woff2`;
const notes = { "const attempts = 3": "make it 5", "gave up on": "include the last status" };

/** Goes round the loop once, and returns each step's caption and picture. */
async function walk(world, page) {
  const chat = chatIn(page);
  const { button, dialog, became, openChanges } = reviewIn(page);
  const shoot = async (target) => {
    await page.mouse.move(0, 0);
    return target.screenshot({ animations: "disabled" });
  };

  await chat.send("Add retries to the client");
  await openChanges("3 files");
  for (const file of [0, 1]) await page.getByRole("checkbox", { name: "Seen" }).nth(file).check();
  for (const [line, comment] of Object.entries(notes)) {
    await page.locator("ins.diff-line", { hasText: line }).click();
    await new PageDriver(world, undefined, page).note(comment);
  }
  await chat.box.focus();
  const pointing = await shoot(page);

  await chat.box.press("Enter");
  await became("make it 5", "Changed");
  const receipts = await shoot(page.locator(".receipts").last());

  await page.locator(".turn-changes").last().click();
  await button("Commit").click();
  await button("Write it for me").click();
  await until(async () => (await dialog.getByRole("textbox").inputValue()).startsWith("Retry"));
  return [
    ["Point, and say what you want", pointing],
    ["See what changed, and keep it or undo it", receipts],
    ["Commit that, and nothing else", await shoot(dialog)],
  ];
}

function sheet(steps) {
  const figures = steps.map(
    ([caption, picture], index) =>
      `<figure><figcaption><b>${index + 1}</b>${caption}</figcaption>
       <img src="data:image/png;base64,${picture.toString("base64")}"></figure>`,
  );
  return `<style>
    @font-face { font-family: Inter; font-weight: 100 900; src: url(data:font/woff2;base64,${readFileSync(typeface, "base64")}) }
    body { display: grid; grid-template-columns: 1fr 1fr; gap: 24px; width: 1200px; margin: 0; padding: 24px; background: #eef0f4; font: 600 20px Inter }
    figure { margin: 0; min-width: 0 }
    figure:first-of-type { grid-column: span 2 }
    figcaption { display: flex; align-items: center; gap: 10px; margin-bottom: 12px; color: #18181b }
    b { width: 28px; border-radius: 50%; background: #2457d6; color: white; font-size: 16px; line-height: 28px; text-align: center }
    img { display: block; box-sizing: border-box; width: 100%; border-radius: 12px; background: white; box-shadow: 0 1px 4px #0003 }
    figure:nth-of-type(2) img { padding: 16px }
    figure:nth-of-type(3) img { outline: 3px solid white; outline-offset: -3px }
  </style>${figures.join("")}`;
}

const world = await World.create();
const demo = await startDemo();
try {
  const options = { cwd: demo.project, env: { ...process.env, ...demo.env } };
  const easel = world.spawn(binary, ["serve", "--port", "0", "--pi", piScript], options);
  const browser = await world.browser({ viewport: { width: 1200, height: 640 }, deviceScaleFactor: 1.5 });
  const page = await browser.newPage();
  await page.goto(await until(() => easel.output.match(/http:\S+#token\S+/)?.[0]));
  const steps = await walk(world, page);

  const picture = await browser.newPage();
  await picture.setContent(sheet(steps));
  await picture.locator("body").screenshot({ path: `${root}/docs/screenshot.png` });
} finally {
  await world.close();
  demo.close();
}
