// The agent goes on working when the user's page is closed or asleep.
import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { applying, PageDriver } from "./harness/driver.mjs";
import { activateTools, next, running, toolResults, worldWithBrowser } from "./harness/host-browser.mjs";
import { jupyter, notebookOf } from "./harness/jupyter.mjs";
import { openPreview } from "./harness/preview.mjs";
import { startVite } from "./harness/vite.mjs";
import { alive, tool, until } from "./harness/world.mjs";

const main = `import { createRoot } from "react-dom/client";
import { List } from "./List";
createRoot(document.getElementById("root")).render(<List />);
`;
const list = `import { useState } from "react";

export function List() {
  const [items, setItems] = useState(["Tea"]);
  const [text, setText] = useState("");
  return (
    <main>
      <input aria-label="Item" value={text} onChange={(event) => setText(event.target.value)} />
      <button onClick={() => setItems([...items, text])}>Add</button>
      <ul>{items.map((item, at) => <li key={at}>{item}</li>)}</ul>
    </main>
  );
}
`;

let world;
let pi;
before(async () => {
  world = await worldWithBrowser({ files: { "list.csv": "name\nTea\n", "sum.ipynb": notebookOf("6 * 7") } });
  world.env.VIRTUAL_ENV = jupyter;
  pi = await world.rpc();
  await activateTools(pi);
});
after(() => world.close());

const openPage = async () => new PageDriver(world, pi, await pi.page()).ready();
const addRow = (name) => applying("list.csv", ["add", { rows: [[name]] }]);

test("the user points at a bug and leaves; the agent reproduces it, fixes it, checks, and leaves pictures", async () => {
  const index = '<!doctype html><div id="root"></div><script type="module" src="/main.jsx"></script>';
  const { url } = await startVite(world, "shop", "react", { "index.html": index, "main.jsx": main, "List.jsx": list });
  const driver = await openPage();
  const { app, setPicking } = await openPreview(driver, url);
  await app.getByRole("button").waitFor();
  await setPicking(true);
  await app.getByRole("button").click();
  await driver.chip.getByText("button Add").waitFor();
  const calls = [
    tool("bash", { command: "until [ -e gone ]; do sleep 0.05; done" }),
    running(url, [["click", "text=Add"]], { picture: true }),
    tool("edit", {
      path: "shop/List.jsx",
      edits: [{ oldText: "onClick={() =>", newText: 'id="fixed" onClick={() => text &&' }],
    }),
    running(
      url,
      [["wait", "#fixed", "60000"], ["goto"], ["click", "text=Add"], ["fill", "input", "Milk"], ["click", "text=Add"]],
      {
        picture: true,
      },
    ),
    tool("surface_read", { path: url, ids: ["li"] }),
  ];
  await driver.composer.fill(`this adds an empty item ${calls.map(next).join(" ")}`);
  await driver.composer.press("Enter");
  await until(() => world.model.requests.length > 0);
  await driver.page.context().close();
  world.write("gone", "");
  await until(() => toolResults(world).length >= 4);
  await pi.idle();

  const [, before, , fixed, read] = toolResults(world);
  assert.match(before, /list\n {2}listitem "Tea"\n {2}listitem\n/);
  assert.match(fixed, /list\n {2}listitem "Tea"\n {2}listitem "Milk"\nNo new errors/);
  assert.match(read, /"text":"Milk".*"source":"shop\/List\.jsx:10"/);
  const { page } = await openPage();
  const pictures = page.locator("[data-role=assistant] .thumbnail img");
  await until(async () => (await pictures.count()) === 2);
  const [first, second] = await pictures.evaluateAll((all) => all.map(({ src }) => src));
  assert.notEqual(first, second);
  await until(() => pictures.first().evaluate((image) => image.naturalWidth === 1280 && image.naturalHeight === 800));
  await page.context().close();
});

test("with no page open, the tools open, read, edit and run, also after a crash of the browser", async () => {
  const drawing = applying("plan.excalidraw", ["add", { type: "rectangle", text: "Box" }]);
  const picture = tool("surface_read", { path: "plan.excalidraw", picture: true });
  const calls = [tool("surface_open", { path: "plan.excalidraw" }), drawing, picture, addRow("Milk")];
  await pi.ask(
    [...calls, tool("notebook_run", { path: "sum.ipynb" }), tool("surface_read", { scope: "selection" })]
      .map(next)
      .join(" "),
  );
  const [opened, , read, , ran, selection] = toolResults(world);
  assert.match(opened, /^Created and opened plan\.excalidraw[\s\S]*no page open/);
  assert.match(read, /"text":"Box"[\s\S]*Attached image/);
  assert.match(ran, /^Ran 1 of 1/);
  assert.match(world.read("sum.ipynb"), /"42"/);
  assert.match(selection, /^Nothing is selected/);

  await world.crashBrowsers();
  await pi.ask(addRow("Jam"));
  assert.equal(world.read("list.csv"), "name\nTea\nMilk\nJam\n");
});

test("an edit that a sleeping page has taken is made once, and the user can undo it when they return", async () => {
  world.write("list.csv", "name\nTea\n");
  const driver = await openPage();
  const { page } = driver;
  await driver.open("list.csv");
  const devtools = await page.context().newCDPSession(page);
  await devtools.send("Debugger.enable");
  await Promise.all([
    new Promise((paused) => devtools.once("Debugger.paused", paused)),
    devtools.send("Debugger.pause"),
  ]);
  await pi.ask(addRow("Milk"));
  assert.match(toolResults(world)[0], /^Applied and saved/);

  const settled = page.waitForResponse(/data-canvas\/settle/);
  await devtools.send("Debugger.resume");
  await settled;
  assert.equal(world.read("list.csv"), "name\nTea\nMilk\n");
  assert.equal(await driver.pane("list.csv").getByRole("alert").count(), 0);
  await page.locator("[data-role=assistant]").last().getByRole("button", { name: "Undo" }).first().click();
  await until(() => world.read("list.csv") === "name\nTea\n");
  await page.context().close();
});

test("the unseen page is no reason for the host to live, and ends with it", async (t) => {
  const alone = await worldWithBrowser({ files: { "list.csv": "name\n" } });
  t.after(() => alone.close());
  const own = await alone.rpc();
  await activateTools(own);
  await own.ask(addRow("Tea"));
  assert.deepEqual([alone.read("list.csv"), alone.browsers().length], ["name\nTea\n", 1]);
  const { pid } = alone.host();
  own.child.stdin.end();
  await until(() => !alive(pid) && alone.browsers().length === 0);
});
