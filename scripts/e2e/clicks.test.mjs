// A click reaches what was pressed, although the page scrolls or changes under it.
import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { quickOpen } from "./harness/chat.mjs";
import { PageDriver } from "./harness/driver.mjs";
import { tool, until } from "./harness/world.mjs";

const numbers = Array.from({ length: 60 }, (_, at) => at + 1);
const cells = numbers.map((n) => ({ cell_type: "raw", id: `c${n}`, metadata: {}, source: `cell ${n}` }));

let user, page;
before(async () => {
  user = await PageDriver.create({ "long.ipynb": JSON.stringify({ nbformat: 4, nbformat_minor: 5, cells }) });
  user.world.commit();
  page = user.page;
  await page.clock.install();
  await page.reload();
  await user.ready();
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
  await page.clock.runFor(300); // without a rest, the list takes the scroll for a part of its own last one
  await target.evaluate(keepScrolling);
  const isScrolling = (element) => element.closest(".virtual-list > div").style.pointerEvents === "none";
  await until(() => target.evaluate(isScrolling), "the list to take the scroll for the user's");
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

test("a notebook and a list of completions take a click while they scroll", async () => {
  for (const n of numbers) user.world.write(`listed/${n}.txt`, "");
  const notebook = await user.open("long.ipynb");
  await clickWhileScrolling(notebook.getByText("cell 2", { exact: true }));
  await user.chip.getByText("cell 2").waitFor();
  await user.composer.fill("@txt");
  const option = page.getByRole("option", { name: /\d\.txt/ }).nth(1);
  const name = (await option.textContent()).match(/\d+\.txt/)[0];
  await clickWhileScrolling(option);
  await until(async () => (await user.composer.inputValue()).includes(name), `${name} in the composer`);
});

test("a pressed button that moves away is clicked, and one that the pointer leaves is not", async () => {
  for (const name of ["one/a.md", "one/b.md", "one/c.md"]) user.world.write(name, name);
  const dialog = page.getByRole("dialog");
  const query = dialog.getByRole("combobox");
  const options = dialog.getByRole("option");
  async function pressAndLeave(target) {
    await target.hover();
    await page.mouse.down();
    await page.mouse.move(1, 1);
    await page.mouse.up();
  }
  await quickOpen(page);
  await query.fill("one/");
  await until(async () => (await options.allTextContents()).join() === "a.mdone/,b.mdone/,c.mdone/");
  await pressAndLeave(options.first());
  await pressAndLeave(query);

  await options.last().hover();
  await page.mouse.down();
  await query.fill("one/c");
  await until(async () => (await options.count()) === 1);
  await page.mouse.up();
  await user.pane("c.md").waitFor();
  assert.equal(await page.getByRole("tab", { name: "a.md" }).count(), 0);

  await quickOpen(page);
  await query.waitFor();
  await page.mouse.click(1, 1);
  await dialog.waitFor({ state: "detached" });
  assert.deepEqual(user.world.pageErrors, []);
});
