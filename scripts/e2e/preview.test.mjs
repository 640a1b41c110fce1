// Previews of project files, and of servers that these tests start: what works in them, and what an app cannot do.
import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { PageDriver } from "./harness/driver.mjs";
import { openPreview, previewIn, serveApp } from "./harness/preview.mjs";
import { freePort } from "./harness/vite.mjs";
import { tool, until, World } from "./harness/world.mjs";

const page = (body) =>
  `<!doctype html>\n<link rel="stylesheet" href="css/site.css">\n<link rel="stylesheet" href="/top.css">\n${body}\n`;

let driver;
before(async () => {
  const files = {
    "site/index.html": page("<h1>Café</h1>\n<button disabled>Sold out</button>\n<a href='about.html'>About</a>"),
    "site/about.html": page("<h1>About us</h1>"),
    "site/css/site.css": "h1 { color: rgb(0, 128, 0) }",
    "site/top.css": "h1 { font-size: 40px }",
    "slow.html": "<button>One</button>\n<button>Two</button>",
    "offer.html": "<button>Half price</button>",
    "focus.html": "<input id='q'><script>q.focus()</script>",
    "chart.html": `<body><script>for (const name of ["sales.csv", "data/shops.json"])
      fetch(name).then(async (response) => response.ok && document.body.append(await response.text()))</script>`,
    "sales.csv": "Tea,2",
    "data/shops.json": '"Leeds"',
    "menu.html": `<button onclick="menu.hidden = false" onblur="menu.hidden = true">Open</button><p id="menu" hidden>An entry</p>
      <div><button disabled style="pointer-events: none">Locked</button></div>`,
  };
  // The host has no browser here, so every preview stays in its frame.
  const world = await World.create({ files, easel: { browser: "none-installed" } });
  const pi = await world.rpc();
  driver = await new PageDriver(world, pi, await pi.page()).ready();
});
after(() => driver.world.close());

const serve = (routes, port) => serveApp(driver.world, routes, port);

const styleOf = (locator, name) => locator.evaluate((element, name) => getComputedStyle(element)[name], name);

test("an HTML file opens rendered, follows its assets and keeps the selection, and switches to its source", async () => {
  const { app, pane, setPicking } = await openPreview(driver, "site/index.html");
  const heading = app.getByRole("heading", { name: "Café" });
  await until(async () => (await styleOf(heading, "fontSize")) === "40px");
  await setPicking(true);
  await app.getByRole("button").click({ force: true });
  await driver.chip.getByText("button Sold out").waitFor();
  driver.world.write("site/css/site.css", "h1 { color: rgb(0, 0, 255) }");
  await until(async () => (await styleOf(heading, "color")) === "rgb(0, 0, 255)");
  const edit = tool("edit", { path: "site/index.html", edits: [{ oldText: "<h1>", newText: "<p>New</p>\n<h1>" }] });
  await driver.pi.ask(`${edit} [[then surface_read {"path": "site/index.html"}]]`);
  await app.getByText("New").waitFor();
  await driver.chip.getByRole("button", { name: "again" }).click();
  const { text, rows } = await driver.ask("this");
  assert.deepEqual([rows[0].text, rows[0].source], ["Sold out", "site/index.html:6"]);
  const credential = await app.locator("body").evaluate(() => location.pathname.split("/")[1]);
  assert.ok(!JSON.stringify(driver.world.model.requests).includes(credential), text);

  await driver.page.getByRole("button", { name: "Source" }).click();
  await pane.locator(".cm-line", { hasText: "<p>New</p>" }).waitFor();
  await driver.page.getByRole("button", { name: "Source" }).click();
  await heading.waitFor();
});

test("a mention returns to the page that it was made on", async () => {
  const { app, address, setPicking } = await openPreview(driver, "site/index.html");
  await app.getByText("About").click();
  await app.getByText("About us").waitFor();
  await setPicking(true);
  await app.getByText("About us").click();
  await driver.chip.getByText("h1 About us").waitFor();
  await driver.ask("this");
  await address.fill("site/index.html");
  await address.press("Enter");
  await driver.chip.waitFor({ state: "detached" });
  await driver.page.getByTestId("mention").last().click();
  await driver.chip.getByText("h1 About us").waitFor();
});

test("a page that the agent opens does not take the keyboard, and can be read with the panel closed", async () => {
  await driver.ask(tool("surface_open", { path: "focus.html" }));
  await driver.page.getByRole("tab", { name: "focus.html" }).click();
  await driver.composer.click();
  driver.world.write("focus.html", "<input id='q' aria-label='Again'><script>q.focus()</script>");
  await previewIn(driver, "focus.html").app.getByLabel("Again").waitFor();
  await until(() => driver.composer.evaluate((composer) => composer === document.activeElement && document.hasFocus()));
  await driver.page.getByRole("button", { name: "Close the panel" }).click();
  const { rows } = await driver.ask(tool("surface_read", { path: "focus.html" }));
  assert.ok(rows[0].width > 100, JSON.stringify(rows));
});

test("a server that forbids framing and has a strict policy works, with its redirect, cookie and streamed page", async () => {
  const finish = Promise.withResolvers();
  const { url } = await serve({
    "/": ({ headers }, response) =>
      response
        .writeHead(302, {
          location: `http://${headers.host}/home`,
          "set-cookie": "user=ada; Domain=localhost; HttpOnly",
        })
        .end(),
    async "/home"({ headers }, response) {
      const policy = "default-src 'none'; script-src 'nonce-a' 'strict-dynamic'; frame-ancestors 'none'";
      response.writeHead(200, {
        "content-type": "text/html",
        "x-frame-options": "DENY",
        "content-security-policy": policy,
      });
      response.write(
        `<!doctype html><head></head><body><h1>Hello ${headers.cookie}</h1><script>document.title = "ran"</script>`,
      );
      response.end(await finish.promise);
    },
  });
  const { app, setPicking } = await openPreview(driver, url);
  await app.getByText("Hello user=ada").waitFor();
  finish.resolve("<p>The rest</p>");
  await app.getByText("The rest").waitFor();
  await setPicking(true);
  await app.getByText("The rest").click();
  await driver.chip.getByText("p The rest").waitFor();
  const { text, rows, images } = await driver.ask(`this ${tool("surface_read", { scope: "document" })}`);
  assert.deepEqual([rows[0].text, rows[0].source, images.length], ["The rest", undefined, 1]);
  assert.match(text, /its title is ""[\s\S]*1 problems.*\n.*content security policy .* blocked inline/);
});

test("a server that is down says so, and the preview returns with it", async () => {
  const port = await freePort();
  const { app, pane } = await openPreview(driver, `http://localhost:${port}/`);
  await pane.getByText("is not running").waitFor();
  assert.match((await driver.ask(tool("surface_read", { path: `localhost:${port}` }))).text, /nothing answers at/);
  const server = await serve({ "/": "<h1>Up</h1>" }, port);
  await app.getByText("Up").waitFor();
  server.close();
  await pane.getByRole("button", { name: "Reload" }).click();
  await pane.getByText("is not running").waitFor();
  await serve({ "/": "<h1>Up again</h1>" }, port);
  await app.getByText("Up again").waitFor();
});

test("an HTML file reads data files only once the user has allowed them by name", async () => {
  const { app, pane } = await openPreview(driver, "chart.html");
  await pane.getByText(/wants to read (sales\.csv, data\/shops\.json|data\/shops\.json, sales\.csv)\./).waitFor();
  const { text } = await driver.ask(tool("surface_read", { path: "chart.html" }));
  assert.match(text, /may not read .*sales\.csv.* until the user allows/);
  assert.doesNotMatch(text, /Leeds/);
  await pane.getByRole("button", { name: "Allow" }).click();
  await app.getByText(/Tea,2.*Leeds|Leeds.*Tea,2/).waitFor();
  assert.equal(await pane.getByRole("status").count(), 0);
});

test("a key turns Pick on without closing a menu, and a button that takes no pointer is picked itself", async () => {
  const { app } = await openPreview(driver, "menu.html");
  await app.getByText("Open").click();
  await driver.page.keyboard.press("Control+Alt+p");
  await app.getByText("An entry").click();
  await driver.chip.getByText("p An entry").waitFor();
  await driver.composer.click();
  assert.equal((await driver.ask("this")).rows[0].height > 0, true);
  await app.getByText("Locked").click({ force: true });
  await driver.chip.getByText("button Locked").waitFor();
  await driver.composer.click();
});

test("a fetch and a form with the app's own absolute URL work in the frame", async () => {
  const { url } = await serve({
    "/": ({ headers }, response) =>
      response
        .writeHead(200, { "content-type": "text/html" })
        .end(`<form method="post" action="http://${headers.host}/echo"><button>Send</button></form>
          <script>fetch("http://${headers.host}/echo").then(async (got) => document.body.append(await got.text()))</script>`),
    "/echo": ({ method }, response) => response.writeHead(200, { "content-type": "text/html" }).end(`Got ${method}`),
  });
  const { app, address } = await openPreview(driver, url);
  await app.getByText("Got GET").waitFor();
  await app.getByRole("button").click();
  await app.getByText("Got POST").waitFor();
  await until(async () => (await address.inputValue()) === `${url}echo`);
});

test("without a browser on the host, the agent is told so, and a user who cannot reach the second port what to forward", async () => {
  const { url } = await serve({ "/": "<h1>Far away</h1>" });
  assert.match(
    (await driver.ask(tool("preview_run", { path: url, steps: [] }))).text,
    /no Chrome, Edge or Chromium was found/,
  );
  const isPreview = ({ origin }) => origin !== driver.pi.url;
  await driver.page.route(isPreview, (route) => route.abort("connectionrefused"));
  const { app, pane } = await openPreview(driver, url);
  await pane.getByText(/ssh -L (\d+):127\.0\.0\.1:\1 /).waitFor();
  await driver.page.unroute(isPreview);
  await app.getByText("Far away").waitFor();
});

test("an app cannot read Easel's storage, call its API, move its page, or select and send anything", async () => {
  const elsewhere = await serve({ "/": "<h1>Another server</h1>" });
  const { url } = await serve({
    "/": "<h1>An app</h1>",
    "/away": (_, response) => response.writeHead(302, { location: elsewhere.url }).end(),
  });
  const { app, address } = await openPreview(driver, url);
  await app.getByText("An app").click();
  const [here, prompts] = [driver.page.url(), driver.world.model.requests.length];
  const outcomes = await app.locator("body").evaluate(
    async (_, { easel, session }) => {
      const attempt = async (action) => action();
      const anchor = { tag: "h1", text: "forged" };
      for (const event of ["picked", "followed"])
        parent.postMessage({ easel: 1, event, detail: [{ id: "h1", anchor }] }, "*");
      parent.postMessage({ easel: 1, event: "key", detail: "open" }, "*");
      const body = JSON.stringify({ parts: [{ type: "text", text: "forged" }] });
      const results = await Promise.allSettled([
        attempt(() => parent.localStorage.length),
        attempt(() => top.location.replace(`${easel}/#moved`)),
        fetch(`${easel}/global/health`),
        fetch(`${easel}/session/${session}/prompt_async`, { method: "POST", body }),
      ]);
      return [location.origin === easel, localStorage.length, ...results.map(({ status }) => status)];
    },
    { easel: driver.pi.url, session: driver.pi.sessionId },
  );
  assert.deepEqual(outcomes, [false, 0, "rejected", "rejected", "rejected", "rejected"]);

  await address.click(); // by itself, fill may type before the app's process has given up the keyboard
  await address.fill("/away");
  await address.press("Enter");
  await app.getByText("which a frame cannot follow").waitFor();
  assert.deepEqual(
    [elsewhere.requests.length, driver.page.url(), driver.world.model.requests.length],
    [0, here, prompts],
  );
  assert.deepEqual([await driver.chip.count(), await driver.page.getByRole("dialog").count()], [0, 0]);
  assert.match((await driver.ask(tool("surface_open", { path: driver.pi.url }))).text, /that is Easel itself/);
});

test("a note and the page's own message have their elements' sources although the host is slow to find them", async (t) => {
  const user = await new PageDriver(driver.world, driver.pi, await driver.pi.page()).ready();
  t.after(() => user.page.context().close());
  await user.page.clock.install();
  const { app, setPicking } = await openPreview(user, "slow.html");
  // The lookup that is made ahead, at the first pick, gets no answer. By the page's clock, the others take longer than a
  // message from the terminal would wait.
  let lookups = 0;
  await user.page.route(/\/source-lines(\?|$)/, async (route) => {
    if (++lookups === 1) return;
    await user.page.clock.fastForward(800);
    await route.continue();
  });
  await setPicking(true);
  await app.getByText("One").click();
  await user.chip.getByText("button One").waitFor();
  await until(() => lookups === 1);
  await user.page.getByRole("button", { name: "Note", exact: true }).click();
  await app.getByText("Two").click();
  await user.chip.getByText("button Two").waitFor();
  const { rows } = await user.ask("second");
  assert.deepEqual(
    rows.map(({ source }) => source),
    ["slow.html:1", "slow.html:2"],
  );
});

test("a note keeps its source when another browser comments on it while its details are being read", async (t) => {
  const user = await new PageDriver(driver.world, driver.pi, await driver.pi.page()).ready();
  t.after(() => user.page.context().close());
  const { app, setPicking } = await openPreview(user, "slow.html");
  // The host first gets the note without its details, then the other browser's comment, and then the details.
  const [saved, commented] = [Promise.withResolvers(), Promise.withResolvers()];
  let saves = 0;
  await user.page.route(/\/source-lines(\?|$)/, (route) => saved.promise.then(() => route.continue()));
  await user.page.route(/\/draft(\?|$)/, async (route) => {
    if (route.request().method() === "PUT") await (++saves === 1 ? saved.resolve() : commented.promise);
    await route.continue();
  });
  await setPicking(true);
  await app.getByText("One").click();
  await user.page.getByRole("button", { name: "Note", exact: true }).click();
  const commentSaved = driver.page.waitForResponse(
    (answer) => answer.ok() && /larger/.test(answer.request().postData()),
  );
  await driver.page.getByTestId("note").getByRole("textbox").fill("larger");
  await commentSaved;
  commented.resolve();
  await user.page.getByTestId("note").getByText("larger").waitFor();
  const { text, rows } = await user.ask("go");
  assert.match(text, /button One.* larger/);
  assert.equal(rows[0].source, "slow.html:1");
});

test("the model is told that a noted file has changed, although its preview was closed by then", async () => {
  const { app, pane, setPicking } = await openPreview(driver, "offer.html");
  await setPicking(true);
  await app.getByText("Half price").click();
  await driver.page.getByRole("button", { name: "Note", exact: true }).click();
  await driver.page.getByTestId("note").waitFor();
  await driver.page.getByRole("tab", { name: "offer.html" }).click({ button: "middle" });
  await pane.waitFor({ state: "detached" });
  driver.world.write("offer.html", "<p>Sold out</p>");
  assert.match((await driver.ask("go")).text, /has changed since the note was made/);
});
