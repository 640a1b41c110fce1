// Code, plans and pictures: in the side panel, and where a reply speaks of them.
import assert from "node:assert/strict";
import { after, afterEach, before, test } from "node:test";
import { PageDriver } from "./harness/driver.mjs";
import { PNG } from "./harness/surface.mjs";
import { tool, until } from "./harness/world.mjs";

const plan = `# The plan

First **measure** the
old parser.

- Keep [the code](../src/a.go#L3)
- Drop the cache

![a dot](../dot.png) ![remote](https://example.invalid/pixel.png)
`;

let user, world, page;
const requested = [];
before(async () => {
  user = await PageDriver.create({
    "src/a.go": "package a\n\nfunc One() {}\n\nfunc Two() {}\n",
    "dos.txt": "cat one\r\ncat two\r\nlast",
    "docs/plan.md": plan,
    "dot.png": Buffer.from(PNG, "base64"),
    "paper.pdf": Buffer.from("%PDF-1.4\n\xff\xfe\x00", "latin1"),
  });
  ({ world, page } = user);
  page.on("request", (request) => requested.push(request.url()));
});
afterEach(() => {
  assert.deepEqual(world.pageErrors, []);
  assert.deepEqual(
    requested.filter((url) => url.startsWith("http") && !url.startsWith(user.pi.url)),
    [],
  );
});
after(() => world.close());

const button = (name, within = page) => within.getByRole("button", { name, exact: true });
const lastReply = () => page.locator("[data-role=assistant]").last();
const isDrawn = (image) => until(() => image.evaluate(({ naturalWidth }) => naturalWidth > 0), "the image");
const deselect = async () => {
  await user.chip.getByRole("button", { name: /^Do not send/ }).click();
  await user.chip.waitFor({ state: "detached" });
};

/** Drags the mouse across these words, which are in one text node of the element. */
async function dragOver(element, words) {
  await until(async () => (await element.textContent()).includes(words), words);
  await element.scrollIntoViewIfNeeded();
  const { left, right, y } = await element.evaluate((root, words) => {
    const nodes = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
    while (nodes.nextNode() && !nodes.currentNode.data.includes(words));
    const [range, at] = [new Range(), nodes.currentNode.data.indexOf(words)];
    range.setStart(nodes.currentNode, at);
    range.setEnd(nodes.currentNode, at + words.length);
    const { left, right, top, bottom } = range.getBoundingClientRect();
    return { left, right, y: (top + bottom) / 2 };
  }, words);
  await drag([left + 1, y], [right - 1, y]);
}

async function drag(from, to) {
  await page.mouse.move(...from);
  await page.mouse.down();
  await page.mouse.move(...to, { steps: 3 });
  await page.mouse.up();
}

test("a text file is edited, searched and replaced in, and keeps its line ends", async () => {
  const pane = await user.open("dos.txt");
  await pane.getByRole("button", { name: /^Go to line/ }).click();
  await pane.locator("input[name=line]").fill("3");
  await page.keyboard.press("Enter");
  await page.keyboard.type("new\n");
  await user.saved("dos.txt", "cat one\r\ncat two\r\nnew\r\nlast");

  await page.keyboard.press("Control+f");
  await page.keyboard.type("cat");
  await pane.getByRole("textbox", { name: "Replace" }).pressSequentially("dog");
  await button("replace all").click();
  await user.saved("dos.txt", "dog one\r\ndog two\r\nnew\r\nlast");
  await button("Wrap lines").click();
  await pane.locator(".cm-lineWrapping").waitFor();
  assert.deepEqual(await user.violations(pane), []);
  await button("close", pane).click();

  await user.ask(tool("edit", { path: "dos.txt", edits: [{ oldText: "last", newText: "final" }] }));
  await pane.getByText("final").waitFor();
});

test("Markdown opens rendered, and selected words send their source lines", async () => {
  const pane = await user.open("plan.md");
  await pane.getByRole("heading", { name: "The plan" }).waitFor();
  await isDrawn(pane.getByAltText("a dot"));
  await dragOver(pane.getByRole("article"), "the cache");
  await user.note("keep it");
  await pane.locator(".note-badge").waitFor();
  await dragOver(pane.getByRole("article"), "old parser");
  await user.chip.getByText("plan.md · line 4").waitFor();
  const { rows } = await user.ask("which one?");
  assert.deepEqual(rows.map(({ id, text }) => [id, text]).sort(), [
    ["L4", "old parser."],
    ["L7", "- Drop the cache"],
  ]);

  await button("Source", pane).click();
  await pane.locator(".cm-line", { hasText: "First **measure** the" }).waitFor();
  await button("Preview", pane).click();
  await pane.getByRole("link", { name: "the code" }).click();
  await user.chip.getByText("a.go · line 3").waitFor();
  await deselect();
});

test("front matter and HTML are rendered, and their words keep their lines", async () => {
  const text = `---
title: Move the cache
---

<details>
<summary>Why a summary</summary>

The old one is full. <a title="see
this">this</a> \`<kbd>\` <kbd title="a
kbd">kbd</kbd>

</details>

<img src="dot.png" width="40" alt="a dot"> <img src="https://example.invalid/a.png">
`;
  world.write("front.md", `\uFEFF${text.replaceAll("\n", "\r\n")}`);
  const article = (await user.open("front.md")).getByRole("article");
  await isDrawn(article.getByAltText("a dot"));
  assert.equal((await article.getByAltText("a dot").boundingBox()).width, 40);
  assert.equal(await article.getByRole("heading").count(), 0);
  await article.locator("code span").first().waitFor();
  await dragOver(article, "title");
  await user.chip.getByText("front.md · line 2").waitFor();
  await article.getByText("Why a summary").click();
  await dragOver(article, "this");
  await user.chip.getByText("front.md · line 9").waitFor();
  await dragOver(article.locator("kbd"), "kbd");
  await user.chip.getByText("front.md · line 10").waitFor();
  await user.note("which key?");
  const badge = user.pane("front.md").locator(".note-badge");
  await badge.waitFor();

  world.write("front.md", text.replace("<details>", "New words.\n\n<details>"));
  await article.getByText("New words.").waitFor();
  assert.ok(await article.locator("kbd").isVisible(), "it stays unfolded");
  await article.getByText("Why a summary").click();
  await badge.waitFor({ state: "detached" });
  const { rows } = await user.ask("");
  assert.deepEqual(
    rows.map(({ id }) => id),
    ["L12"],
  );
  await page.locator("[data-role=user]").last().getByText("front.md").first().click();
  await article.locator("kbd").waitFor();
  await deselect();
});

test("parts of a reply are noted, and answered in one message", async () => {
  await user.ask("[[say Point one is speed.\n\nPoint two is **cost** and size.]]");
  await dragOver(lastReply(), "is speed");
  await user.note("agreed");
  assert.equal(await page.locator(".to-latest").count(), 0, "the transcript has followed the reply");
  await dragOver(lastReply(), "and size");
  await user.note("not size");
  await until(async () => (await lastReply().locator(".note-badge").count()) === 2, "two marks");
  const { text, rows } = await user.ask("");
  assert.match(text, /@"reply.*" agreed\n@"reply.*" not size/);
  assert.deepEqual(
    rows.map((row) => row.text),
    ["is speed", "and size"],
  );
});

test("a rectangle on an image sends that crop with its coordinates, and other files say what they are", async () => {
  const picture = await page.evaluate(() => {
    const canvas = Object.assign(document.createElement("canvas"), { width: 200, height: 100 });
    canvas.getContext("2d").fillRect(0, 0, 100, 100);
    return canvas.toDataURL().split(",")[1];
  });
  world.write("shot.png", Buffer.from(picture, "base64"));
  const image = (await user.open("shot.png")).getByAltText("shot.png");
  await isDrawn(image);
  const { x, y } = await image.boundingBox();
  await drag([x + 20, y + 10], [x + 120, y + 60]);
  await user.chip.getByText("100 × 50 pixels").waitFor();
  const { rows, images } = await user.ask("what is this?");
  assert.deepEqual(rows, [{ id: "20,10,100x50", type: "region", x: 20, y: 10, width: 100, height: 50 }]);
  const crop = Buffer.from(images[0].split(",")[1], "base64");
  assert.deepEqual([crop.readUInt32BE(16), crop.readUInt32BE(20)], [100, 50]);

  await (await user.open("paper.pdf")).getByText(/It is a PDF document of 12 bytes/).waitFor();
});

test("a reply's paths open at their line, its images show, and its diagram goes on the canvas", async () => {
  const diagram = "```mermaid\nflowchart LR\n  web --> api\n```";
  const said = `See src/a.go:5 and [the plan](docs/plan.md).\n\n![dot](dot.png) ![far](https://example.invalid/a.png)`;
  await user.ask(`${tool("bash", { command: "grep -Hn two dos.txt" })} [[say ${said}\n\n${diagram}\n]]`);
  // Both move the links as they appear.
  await isDrawn(lastReply().getByAltText("dot"));
  await lastReply().locator("figure svg").getByText("api").waitFor();
  await lastReply().getByRole("link", { name: "src/a.go:5" }).click();
  await user.chip.getByText("a.go · line 5").waitFor();
  await lastReply().getByRole("link", { name: "the plan" }).click();
  await user.pane("plan.md").waitFor();
  await page.getByRole("button", { name: /grep -Hn/ }).click();
  await page.getByRole("link", { name: "dos.txt:2" }).click();
  await user.chip.getByText("dos.txt · line 2").waitFor();

  await button("Put on the canvas").click();
  const labels = () => JSON.parse(world.read("drawing.excalidraw")).elements.flatMap(({ text }) => text ?? []);
  await until(() => labels().length > 0);
  assert.deepEqual(labels().sort(), ["api", "web"]);
});
