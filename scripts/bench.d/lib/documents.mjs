// Timings of a document in the side panel, taken inside the page.
import { PageDriver } from "../../e2e/harness/driver.mjs";
import { figure, median, percentile, verdict } from "./report.mjs";

export const ms = (value) => `${figure(value)} ms`;

/** From the next `event` in the page until `selector` matches and a frame has been drawn. */
export async function timed(page, event, act, selector = "body") {
  await page.evaluate(
    ([event, selector]) => {
      const frame = () => new Promise(requestAnimationFrame);
      window.elapsed = new Promise((resolve) => addEventListener(event, resolve, { once: true, capture: true })).then(
        async ({ timeStamp }) => {
          do await frame();
          while (!document.querySelector(selector));
          await new Promise((resolve) => setTimeout(resolve));
          return performance.now() - timeStamp;
        },
      );
    },
    [event, selector],
  );
  await act();
  return page.evaluate(() => window.elapsed);
}

/** From the click in quick open until `selector` matches in the document. `code` is the script that this loaded. */
export async function opening(driver, name, selector) {
  const scripts = () =>
    driver.page.evaluate(() =>
      performance
        .getEntriesByType("resource")
        .reduce((sum, entry) => sum + (/\.m?js$/.test(entry.name) ? entry.encodedBodySize : 0), 0),
    );
  const option = await driver.find(name);
  const before = await scripts();
  const time = await timed(driver.page, "click", () => option.click(), `[aria-label="${name}"] ${selector}`);
  return { time, code: `${figure(((await scripts()) - before) / 1000)} kB` };
}

/** The row for the floor of `opening`: a very small file of the same kind, in a page of its own. */
export async function openingFloor(what, name, content, selector) {
  const driver = await PageDriver.create({ [name]: content });
  try {
    return [`Floor: open ${what}`, ms((await opening(driver, name, selector)).time), ""];
  } finally {
    await driver.world.close();
  }
}

/** The row for scrolling `step` pixels in each of 300 frames. Smooth is 30 frames a second in 19 of 20. */
export async function scrolling(scroller, step) {
  const frames = await scroller.evaluate(async (element, step) => {
    const times = [];
    while (times.length <= 300) {
      element.scrollTop += step;
      times.push(await new Promise(requestAnimationFrame));
    }
    return times.slice(1).map((time, index) => time - times[index]);
  }, step);
  const slow = percentile(frames, 0.95);
  const result = `${ms(median(frames))}, p95 ${ms(slow)}`;
  return [`Frame while scrolling ${step} px a frame, median`, result, verdict("smooth, p95 under 34 ms", slow < 34)];
}

/** How long Pi's turn takes with this prompt, which includes reading the selection and saving any edit. */
export async function turn(driver, prompt) {
  const start = performance.now();
  await driver.pi.ask(prompt);
  return performance.now() - start;
}
