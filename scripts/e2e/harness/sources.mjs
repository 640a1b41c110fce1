import { until } from "./world.mjs";

/** The one line of a file that has some text, as a row names it. */
export function lineOf(world, file, text) {
  const lines = world.read(file).split("\n");
  const found = lines.flatMap((line, at) => (line.includes(text) ? at + 1 : []));
  if (found.length !== 1) throw new Error(`${file} has ${text} on ${found.length} lines`);
  return `${file}:${found[0]}`;
}

export function edit(world, file, text, replacement) {
  lineOf(world, file, text);
  world.write(file, world.read(file).replace(text, replacement));
}

/** Selects the elements that some selectors match, in a preview that is picking. */
export async function pick(driver, app, selectors) {
  for (const [at, selector] of selectors.entries()) {
    await app.locator(selector).click({ modifiers: at > 0 ? ["Shift"] : [], position: { x: 2, y: 2 } });
  }
  const shown = selectors.length > 1 ? `${selectors.length} elements` : await app.locator(selectors[0]).innerText();
  await driver.chip.getByText(shown).waitFor();
}

export const sourcesIn = (rows) => rows.map(({ source, components = [] }) => [source, ...components]);

/** A statement for a module, and a wait until the app has run it. It shows an update that changes nothing in the page. */
export function updateMark(app, name) {
  return {
    code: `globalThis.${name} = true;`,
    ran: () => until(() => app.locator("body").evaluate((_, name) => globalThis[name], name)),
  };
}
