// Selecting boxes and having the agent rename them, in steps that several tests share.
import assert from "node:assert/strict";
import { drawing } from "../../lib/drawing.mjs";
import { textOf, tool, until } from "./world.mjs";

export const files = { "main.excalidraw": drawing({ a: "one", b: "two", c: "three" }) };

const rename = (id, text) => ({ op: "update", payload: { id, fields: { text } } });
export const renameThese = `rename these ${tool("surface_apply", { ops: [rename("a", "Web"), rename("b", "API"), rename("c", "Store")] })}`;

export const labelsIn = (file) => JSON.parse(file).elements.flatMap(({ originalText }) => originalText ?? []);

/** Opens main.excalidraw, and drags a rectangle around its three boxes. */
export async function selectTheBoxes(page) {
  await page.getByRole("textbox", { name: "Message" }).press("Control+p");
  await page.getByRole("option", { name: /main\.excalidraw/ }).click();
  const canvas = page.locator("canvas.interactive");
  const chip = page.getByTestId("selection-chip").getByText("3 shapes");
  await until(async () => {
    const { x, y, width, height } = await canvas.boundingBox();
    await page.mouse.move(x + width - 3, y + height * 0.7);
    await page.mouse.down();
    await page.mouse.move(x + 1, y + height * 0.3, { steps: 3 });
    await page.mouse.up();
    return chip.waitFor({ timeout: 2000 }).then(() => true);
  }, "the boxes to be selected");
}

/** The model got the mention and the rows, and the file has the new labels. */
export async function assertRenamed(world) {
  await until(() => labelsIn(world.read("main.excalidraw")).join() === "Web,API,Store", "the new labels on disk");
  const { messages } = await until(() =>
    world.model.requests.find((request) => request.messages.at(-1).role === "tool"),
  );
  const [prompt, detail] = messages
    .filter(({ role }) => role === "user")
    .slice(-2)
    .map(textOf);
  assert.match(prompt, /^@"main · 3 elements" rename these/);
  const rows = detail
    .split("\n")
    .filter((line) => line.startsWith("{"))
    .map((line) => JSON.parse(line));
  assert.deepEqual(
    rows.map(({ id, type, text }) => [id, type, text]),
    [
      ["a", "rectangle", "one"],
      ["b", "rectangle", "two"],
      ["c", "rectangle", "three"],
    ],
  );
  assert.match(textOf(messages.at(-1)), /^Applied and saved main\.excalidraw/);
}
