import { readFileSync } from "node:fs";

const axeScript = new URL(import.meta.resolve("axe-core/axe.min.js"));

/** The serious and critical accessibility findings within the elements that a locator finds. */
export async function violationsIn(locator) {
  const page = locator.page();
  if (await page.evaluate(() => !window.axe)) await page.evaluate(readFileSync(axeScript, "utf8"));
  await locator.first().waitFor({ state: "attached" });
  return locator.evaluateAll(async (elements) => {
    const { violations } = await window.axe.run(elements, { resultTypes: ["violations"] });
    const serious = violations.filter(({ impact }) => ["serious", "critical"].includes(impact));
    return serious.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`));
  });
}
