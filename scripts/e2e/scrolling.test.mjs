// The page's long lists take clicks while they scroll, as the transcript does for as long as a reply streams.
import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { PageDriver } from "./harness/driver.mjs";
import { tool, until } from "./harness/world.mjs";

const numbers = Array.from({ length: 60 }, (_, at) => at + 1);
const cells = numbers.map((n) => ({ cell_type: "raw", id: `c${n}`, metadata: {}, source: `cell ${n}` }));

let user, page;
before(async () => {
  user = await PageDriver.create({ "long.ipynb": JSON.stringify({ nbformat: 4, nbformat_minor: 5, cells }) });
  user.world.commit();
  page = user.page;
});
after(() => user.world.close());

/** Runs in the page: moves the scroller around an element by a pixel each frame, until the pointer is released. */
async function keepScrolling(element) {
  let scroller = element;
  while (!/auto|scroll/.test(getComputedStyle(scroller).overflowY) || scroller.scrollHeight <= scroller.clientHeight)
    scroller = scroller.parentElement;
  let step = scroller.scrollTop > 0 ? -1 : 1;
  const timer = setInterval(() => {
    scroller.scrollTop += step;
    step = -step;
  }, 16);
  addEventListener("pointerup", () => clearInterval(timer), { once: true });
  for (let scrolls = 0; scrolls < 10; scrolls++) await new Promise((onscroll) => Object.assign(scroller, { onscroll }));
}

async function clickWhileScrolling(target) {
  await target.hover();
  await sleep(300); // without a rest, the list takes the scroll for a part of its own last one
  await target.evaluate(keepScrolling);
  await page.mouse.down();
  await page.mouse.up();
}

test("the transcript, a diff and its list of files take a click while they scroll", async () => {
  const command = "for n in $(seq 10 69); do echo line $n > $n.txt; done";
  await user.ask(`${tool("bash", { command })} [[say ${numbers.join("\n\n")}]]`);
  await clickWhileScrolling(page.locator(".turn-changes"));
  await clickWhileScrolling(page.locator(".changes .diff-line", { hasText: "line 11" }));
  await user.chip.getByText("11.txt").waitFor();
  const file = page.locator(".changes nav").getByRole("button", { name: "12.txt" });
  await clickWhileScrolling(file);
  await file.and(page.locator("[aria-current=true]")).waitFor();
});

test("so do a notebook and a list of completions", async () => {
  const notebook = await user.open("long.ipynb");
  await clickWhileScrolling(notebook.getByText("cell 2", { exact: true }));
  await user.chip.getByText("cell 2").waitFor();
  await user.composer.fill("@txt");
  const option = page.getByRole("option", { name: /\d\.txt/ }).nth(1);
  const name = (await option.textContent()).match(/\d+\.txt/)[0];
  await clickWhileScrolling(option);
  await until(async () => (await user.composer.inputValue()).includes(name), `${name} in the composer`);
  assert.deepEqual(user.world.pageErrors, []);
});
