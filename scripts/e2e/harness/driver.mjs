import assert from "node:assert/strict";
import { violationsIn } from "./accessibility.mjs";
import { quickOpen } from "./chat.mjs";
import { textOf, tool, until, World } from "./world.mjs";

/** One user at one page of a real Pi, working on project files through the side panel. */
export class PageDriver {
  constructor(world, pi, page) {
    Object.assign(this, { world, pi, page });
    this.composer = page.getByRole("textbox", { name: "Message" });
    this.chip = page.getByTestId("selection-chip");
  }

  /** See World.browser for the options. */
  static async create(files, options) {
    const world = await World.create({ files });
    const pi = await world.rpc();
    return new PageDriver(world, pi, await pi.page(options)).ready();
  }

  async ready() {
    await this.composer.waitFor();
    return this;
  }

  /** Types a name into quick open, and returns the option that opens it. */
  async find(name) {
    await quickOpen(this.page);
    await this.page.getByRole("dialog").getByRole("combobox").fill(name);
    const option = this.page.getByRole("option", { name }).first();
    await option.waitFor();
    return option;
  }

  pane(name) {
    return this.page.getByRole("tabpanel", { name, exact: true });
  }

  async open(name) {
    await (await this.find(name)).click();
    await this.page.getByRole("dialog").waitFor({ state: "detached" });
    return this.pane(name);
  }

  /** Sends from the composer. Resolves with what the model got in that turn: its `text`, `rows` and `images`. */
  async ask(text) {
    const { requests } = this.world.model;
    const known = requests.length;
    await this.composer.fill(text);
    await this.composer.press("Enter");
    await until(() => requests.length > known);
    await this.pi.idle();
    const start = requests[known].messages.findLastIndex(({ role }) => role === "assistant") + 1;
    const messages = requests.at(-1).messages.slice(start);
    const got = messages.map(textOf).join("\n");
    return {
      text: got,
      rows: got.split("\n").flatMap((line) => (line.startsWith('{"id"') ? JSON.parse(line) : [])),
      images: messages.flatMap(({ content }) => [content].flat()).flatMap((part) => part?.image_url?.url ?? []),
    };
  }

  /** Turns what is selected into a note. */
  async note(comment) {
    await this.page.getByRole("button", { name: "Note", exact: true }).waitFor();
    await this.page.keyboard.press("Control+Alt+m");
    await this.page.keyboard.type(comment);
    await this.page.keyboard.press("Enter");
    await this.page.getByTestId("note").getByText(comment).waitFor();
  }

  /** Waits until the file holds exactly this. */
  async saved(name, content) {
    await until(() => this.world.read(name) === content).catch(() => assert.equal(this.world.read(name), content));
  }

  /** The serious and critical accessibility findings within an element. */
  violations(locator) {
    return violationsIn(locator);
  }
}

/** The directive for one `surface_apply` call. Each operation is `[op, payload]`. */
export const applying = (path, ...operations) =>
  tool("surface_apply", { path, ops: operations.map(([op, payload]) => ({ op, payload })) });
