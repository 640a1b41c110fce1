// The preview that shows a tab of the host's browser: what the user can do in it, and when a preview turns into one.
import assert from "node:assert/strict";
import { after, afterEach, before, test } from "node:test";
import { PageDriver } from "./harness/driver.mjs";
import { activateTools, elsewhere, next, running, toolResults, worldWithBrowser } from "./harness/host-browser.mjs";
import { openPreview, previewIn, serveApp } from "./harness/preview.mjs";
import { tool, until } from "./harness/world.mjs";

let world;
let driver;
before(async () => {
  world = await worldWithBrowser();
  const pi = await world.rpc();
  driver = await new PageDriver(world, pi, await pi.page({ deviceScaleFactor: 2 })).ready();
});
afterEach(() => assert.deepEqual(world.pageErrors.splice(0), []));
after(() => world.close());

/** Its controls lie at known places, and it tells its server of what happens to them. */
const form = `<style>body { margin: 0; height: 3000px } body > * { position: fixed; left: 0; width: 200px; height: 40px; margin: 0 }</style>
  <input style="top: 0" oninput="tell('typed ' + value + (event.isComposing ? '…' : ''))">
  <button style="top: 50px" onclick="tell('answered ' + prompt('Your name?'))">Ask</button>
  <select style="top: 200px" onchange="tell('chose ' + value)"><option>Tea<option>Milk</select>
  <button style="top: 150px; background: rgb(255, 0, 0)" onclick="tell('clicked')">Add</button>
  <script>const tell = (what) => void fetch("/told?" + encodeURIComponent(what)); onscroll = () => scrollY > 100 && tell("scrolled");
    new IntersectionObserver(([{ isIntersecting }]) => isIntersecting && tell("listed")).observe(document.querySelector("option"))</script>`;

async function serveForm() {
  const server = await serveApp(world, { "/": form, "/told": (_, response) => response.end() });
  const told = () => server.requests.map(({ url }) => decodeURIComponent(url.split("?")[1]));
  return {
    ...server,
    told,
    hears: (what) =>
      until(
        () => told().includes(what),
        () => `${what} among ${told()}`,
      ),
  };
}

/** The picture of a live preview, once it shows the form in the preview's own size. */
async function pictureIn(pane) {
  const picture = pane.getByRole("img", { name: "The previewed page" });
  const isReady = (canvas) => {
    const copy = new OffscreenCanvas(canvas.width, canvas.height).getContext("2d");
    copy.drawImage(canvas, 0, 0);
    const [red, green] = copy.getImageData(40, 340, 1, 1).data;
    return canvas.width === 2 * canvas.parentElement.clientWidth && red > 200 && green < 50;
  };
  await until(() => picture.evaluate(isReady));
  return picture;
}

const at = (y) => ({ position: { x: 30, y } });
const nameOf = (url) => new URL(url).host;

test("the agent and the user share a live preview", async (t) => {
  const app = await serveForm();

  await t.test(
    "the agent's run opens the preview live and sharp, and the user types, pastes, scrolls and answers in it",
    async () => {
      await driver.ask(running(app.url, [["fill", "input", "Tea"]]));
      const { pane } = previewIn(driver, nameOf(app.url));
      const picture = await pictureIn(pane);
      const { page } = driver;
      await picture.click({ position: { x: 150, y: 20 } });
      await page.keyboard.press("Control+a");
      await page.keyboard.type("Hi");
      const devtools = await page.context().newCDPSession(page);
      await devtools.send("Input.imeSetComposition", { text: "ni", selectionStart: 2, selectionEnd: 2 });
      await app.hears("typed Hini…");
      await devtools.send("Input.insertText", { text: "你" });
      await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
      await page.evaluate(() => navigator.clipboard.writeText(" pasted"));
      await page.keyboard.press("Control+v");
      await page.keyboard.press("Backspace");
      await app.hears("typed Hi你 paste");
      await page.keyboard.press("Control+a");
      await page.keyboard.press("Control+c");
      await until(async () => (await page.evaluate(() => navigator.clipboard.readText())) === "Hi你 paste");

      await picture.click(at(70));
      await pane.getByRole("textbox", { name: "Your name?" }).fill("Ada");
      assert.deepEqual(await driver.violations(pane), []);
      await pane.getByRole("button", { name: "OK" }).click();
      await app.hears("answered Ada");
      await picture.click(at(220));
      await app.hears("listed");
      await picture.click(at(280));
      await app.hears("chose Milk");
      await page.mouse.wheel(0, 400);
      await app.hears("scrolled");
    },
  );

  await t.test("Pick and notes work in it, and the agent's clicks still reach the app", async () => {
    const { pane } = previewIn(driver, nameOf(app.url));
    const picture = await pictureIn(pane);
    await pane.getByRole("button", { name: "Pick" }).click();
    await picture.click(at(70));
    await driver.chip.getByText("button Ask").waitFor();
    await driver.note("a note");
    await picture.click(at(170));
    await driver.chip.getByText("button Add").waitFor();
    assert.ok(!app.told().includes("clicked"));
    const { rows, images } = await driver.ask(`this ${running(app.url, [["click", "text=Add"]])}`);
    assert.deepEqual([rows.map(({ text }) => text), images.length], [["Ask", "Add"], 1]);
    await app.hears("clicked");
  });

  await t.test("a click takes over from the agent, and another session has a tab of its own", async () => {
    const { pane } = previewIn(driver, nameOf(app.url));
    const picture = await pictureIn(pane);
    await driver.pi.send(running(app.url, [["wait", undefined, "120000"]]));
    await pane.getByText("The agent is using the app").waitFor();
    await picture.click(at(300));
    await driver.pi.idle();
    assert.match(toolResults(world)[0], /the user has taken over the tab/);

    const { id: session } = await driver.pi.post("/session");
    await activateTools(driver.pi, session);
    const read = tool("surface_read", { path: app.url, ids: ["input"] });
    await driver.pi.ask(running(app.url, [["fill", "input", "the other's"]]), { session });
    await driver.pi.ask(read, { session });
    assert.match(toolResults(world)[0], /"value":"the other's"/);
    assert.equal((await driver.ask(read)).rows[0].value, "Hi你 paste");
  });
});

test("a preview of another page of the app leaves the agent's tab where it is, and the agent's next path moves it", async () => {
  const { url } = await serveApp(world, { "/": "<h1>Home</h1>", "/cart": "<h1>Cart</h1>" });
  await (await openPreview(driver, url)).app.getByText("Home").waitFor();
  const calls = [
    running(`${url}cart`, []),
    tool("surface_read", { path: url }),
    running(url, []),
    running(`${url}cart`, []),
  ];
  await driver.ask(calls.map(next).join(" "));
  assert.deepEqual(
    toolResults(world).map((text) => /"(Home|Cart)"/.exec(text)?.[1]),
    ["Cart", "Cart", "Home", "Cart"],
  );
});

test("a phone that cannot reach the frame's port gets the app live, and taps and scrolls in it", async () => {
  const far = await serveForm();
  const page = await driver.pi.page({
    viewport: { width: 390, height: 800 },
    deviceScaleFactor: 2,
    hasTouch: true,
    isMobile: true,
  });
  await page.route(
    ({ origin }) => origin !== driver.pi.url,
    (route) => route.abort("connectionrefused"),
  );
  const phone = await new PageDriver(world, driver.pi, page).ready();
  const picture = await pictureIn((await openPreview(phone, far.url)).pane);
  await picture.tap(at(170));
  await far.hears("clicked");
  const { x, y } = await picture.boundingBox();
  const devtools = await page.context().newCDPSession(page);
  for (const [type, down] of [["touchStart", 200], ["touchMove", 170], ["touchMove", 10], ["touchEnd"]])
    await devtools.send("Input.dispatchTouchEvent", { type, touchPoints: down ? [{ x: x + 300, y: y + down }] : [] });
  await far.hears("scrolled");
  await page.context().close();
});

test("an app whose API allows only its own origin turns live, works with its cookie, and is remembered", async () => {
  const api = await serveApp(world, {
    "/me"({ headers }, response) {
      const cors = { "access-control-allow-origin": site.url.slice(0, -1), "access-control-allow-credentials": "true" };
      response.writeHead(200, { ...cors, "set-cookie": "user=ada; SameSite=Lax" }).end(`Hello ${headers.cookie}`);
    },
  });
  const site = await serveApp(world, {
    "/": `<body><script type="module">
      const ask = async () => (await fetch("${api.url}me", { credentials: "include" })).text();
      ask().then(ask).then((text) => document.body.append(text), console.error);</script>`,
  });
  const { text } = await driver.ask(tool("surface_read", { path: site.url }));
  assert.match(text, /No console errors/);
  assert.ok(api.requests.some(({ headers }) => headers.cookie?.includes("user=ada")));
  const preview = `/api/easel/session/${driver.pi.sessionId}/preview?path=${site.url}other`;
  assert.equal((await driver.pi.post(preview)).live, true);
});

test("a login that redirects through another server on this machine and back completes live", async () => {
  const redirect = (location, cookie) => (_, response) =>
    response.writeHead(302, { location: location(), "set-cookie": cookie }).end();
  const provider = await serveApp(world, { "/": redirect(() => `${site.url}done`, "provider=1") });
  const site = await serveApp(world, {
    "/": '<a href="/login">Log in</a>',
    "/login": redirect(() => provider.url, "state=7"),
    "/done": ({ headers }, response) => response.end(`State kept: ${headers.cookie.includes("state=7")}`),
  });
  const { app, address } = await openPreview(driver, site.url);
  await app.getByText("Log in").click();
  await until(async () => (await address.inputValue()) === `${site.url}done`);
  assert.equal((await driver.ask(tool("surface_read", { path: site.url }))).rows[0].text, "State kept: true");
});

test("a login through another site goes on live once the user agrees, and lasts for the agent, who sees nothing of that site", async () => {
  const provider = await serveApp(world, {
    "/": `<title>Private</title><form action="/back" style="margin: 0"><button style="position: fixed; inset: 0; width: 100%; height: 100%">Secret</button></form>`,
    "/back": (_, response) => response.writeHead(302, { location: `${site.url}callback` }).end(),
  });
  const site = await serveApp(world, {
    "/": ({ headers }, response) =>
      headers.cookie?.includes("login=1")
        ? response.writeHead(200, { "content-type": "text/html" }).end("<h1>Signed in</h1>")
        : response.writeHead(302, { location: elsewhere(provider) }).end(),
    "/callback": (_, response) => response.writeHead(302, { location: "/", "set-cookie": "login=1" }).end(),
  });
  const { pane, address } = await openPreview(driver, site.url);
  await pane.getByText("The app wants to go to elsewhere.test").waitFor();
  assert.equal(provider.requests.length, 0);
  await pane.getByRole("button", { name: "Go there" }).click();
  await until(async () => (await address.inputValue()) === elsewhere(provider));
  const { text, images } = await driver.ask(running(site.url, [], { picture: true }));
  assert.match(text, /the user has taken the tab to elsewhere\.test/);
  assert.deepEqual([/Private|Secret/.test(text), images], [false, []]);

  await pane.getByRole("img", { name: "The previewed page" }).click();
  await until(async () => (await address.inputValue()) === site.url);
  assert.match((await driver.ask(running(site.url, [["goto"]]))).text, /h1 "Signed in"/);
});
