// What the bridge's tests share. They run on the example surface, which loads quickly and also shows that a
// surface from another extension gets everything that the built-in ones do.
import { join } from "node:path";
import { currentTurn } from "../lib/model-server.mjs";
import { quickOpen } from "./harness/chat.mjs";
import { root, tool, until, World } from "./harness/world.mjs";

export const example = join(root, "docs/example-surface/index.ts");

/** A checklist's file. Each item's id is its text. */
export const checklist = (...texts) => JSON.stringify(texts.map((text) => ({ id: text, text, done: false })));

export const update = (path, id, fields) =>
  tool("surface_apply", { path, ops: [{ op: "update", payload: { id, fields } }] });

export async function startFixture(extension = ["-e", root, "-e", example]) {
  const world = await World.create();
  const pi = await world.rpc(extension);

  /** Runs `send`, and gives what the model had by the end of that turn: `prompts` and tool `results`. */
  async function turn(send) {
    const before = world.model.requests.length;
    await send();
    await until(() => world.model.requests.length > before, "a request to the model");
    await pi.idle();
    return currentTurn(world.model.requests.at(-1).messages);
  }

  /** Opens a tab in that browser, or else in a browser of its own which ends with the test. */
  async function newTab(t, { context, session } = {}) {
    if (!context) {
      context = await world.browser();
      t.after(() => context.close());
    }
    const page = await pi.page({ context, session });
    const composer = page.getByRole("textbox", { name: /^Message/ });
    await composer.waitFor();
    return {
      page,
      context,
      composer,
      chip: page.getByTestId("selection-chip"),
      button: (name) => page.getByRole("button", { name, exact: true }),
      item: (name) => page.getByRole("tabpanel").getByRole("button", { name, exact: true }),
      box: (name) => page.getByRole("checkbox", { name, exact: true }),
      async open(name, content) {
        if (content !== undefined) world.write(name, content);
        await quickOpen(page);
        await page.getByRole("combobox", { name: "Open a file" }).fill(name);
        await page.getByRole("dialog").getByRole("option").first().waitFor();
        await page.keyboard.press("Enter");
        await page.getByRole("tabpanel", { name: name.split("/").at(-1) }).waitFor();
      },
      send: (text) =>
        turn(async () => {
          await composer.fill(text);
          await composer.press("Enter");
        }),
    };
  }

  return {
    world,
    pi,
    newTab,
    turn,
    /** Sends a prompt from Pi's own side, as the terminal does. */
    fromPi: (message) => turn(() => pi.command({ type: "prompt", message })),
    /** The texts of a checklist's items on disk; a ticked one is marked with a plus. */
    stored: (name) =>
      JSON.parse(world.read(name))
        .map(({ text, done }) => (done ? `+${text}` : text))
        .join(" "),
  };
}
