// The agent uses an app in the host's browser, with no page open. Every server is one that these tests start.
import assert from "node:assert/strict";
import { globSync } from "node:fs";
import { after, before, test } from "node:test";
import { activateTools, elsewhere, next, running, toolResults, worldWithBrowser } from "./harness/host-browser.mjs";
import { serveApp } from "./harness/preview.mjs";
import { binary, piScript, tool, until } from "./harness/world.mjs";

let world;
let pi;
before(async () => {
  world = await worldWithBrowser({
    files: {
      "page.html": "<h1>One</h1><script>fetch('prices.csv').then((r) => document.body.append(r.status))</script>",
      "prices.csv": "secret,1",
    },
  });
  pi = await world.rpc();
  await activateTools(pi);
});
after(() => world.close());

const serve = (routes) => serveApp(world, routes);

async function run(path, ...steps) {
  await pi.ask(running(path, steps));
  return toolResults(world)[0];
}

const outlineIn = (result) => /, \d+x\d+:\n([\s\S]*)\n(No new|New) errors/.exec(result)?.[1] ?? result;
const withoutIds = (text) => text.replace(/\be\d+ /g, "");

test("no browser runs until a tool needs one; steps are real input, and the answer has the outline and new errors", async () => {
  assert.deepEqual(world.browsers(), []);
  const { url } = await serve({
    "/": `<title>Order</title><h1>Order</h1>
      <form action="/done"><label>Name <input name="name" value="old"></label> <input type="password" name="pin" placeholder="PIN">
      <select name="size" aria-label="Size"><option value="s">Small<option value="l">Large</select>
      <input type="date" name="day" aria-label="Day"><label><input type="checkbox" name="gift"> Gift</label></form>
      <div id="menu" onmouseenter="tip.hidden = !event.isTrusted">Help</div><p id="tip" hidden>A tip</p>
      <button onclick="console.error('bad %s', 'price', {n: 1}); fetch('/save', {method: 'POST'}); null.x">Break</button>
      <button id="late" disabled onclick="this.textContent = 'Clicked'">Late</button>
      <table><tr><td>Tea<td>2</table><p style="margin-top: 3000px" id="end"></p>
      <script>
        setTimeout(() => (late.disabled = false), 300);
        onscroll = onresize = () => (end.textContent = innerWidth + " " + (scrollY > 2000));
        addEventListener("keydown", ({ key }) => key === "Enter" && document.forms[0].requestSubmit());
      </script>`,
    "/done": (request, response) => response.end(decodeURIComponent(request.url)),
  });
  const first = await run(
    url,
    ["click", "#late"],
    ["fill", "text=Name", "Zoë 你好"],
    ["fill", "[name=pin]", "4711"],
    ["select", "select", "large"],
    ["fill", "text=Day", "2027-01-02"],
    ["click", "text=Gift"],
    ["hover", "#menu"],
    ["click", "text=Break"],
    ["resize", undefined, "390x844"],
    ["scroll", undefined, "bottom"],
  );
  assert.match(first, /^Ran 10 of 10 steps\.\n.*\n.*\n"Order" at http:\/\/localhost:\d+\/, 390x844:/);
  assert.deepEqual(withoutIds(outlineIn(first)).split("\n"), [
    'h1 "Order"',
    "form",
    ' textbox "Name" = "Zoë 你好"',
    ' password "PIN" = "(hidden)"',
    ' combobox "Size" = "Large" of "Small|Large"',
    ' date "Day" = "2027-01-02"',
    ' checkbox "Gift" checked',
    '"Help"',
    '"A tip"',
    'button "Break" focused',
    'button "Clicked"',
    "table",
    ' row "Tea | 2"',
    '"390 true"',
  ]);
  assert.match(first, /console error: bad price \{n: 1\}\n/);
  assert.match(first, /console error: Uncaught TypeError: Cannot read properties of null/);
  assert.match(first, /failed request: POST http:\/\/localhost:\d+\/save 404/);

  const [, name] = /(e\d+) textbox "Name"/.exec(first);
  const second = await run(url, ["press", name, "Control+a"], ["press", undefined, "X"], ["press", undefined, "Enter"]);
  assert.match(second, /"\/done\?name=X&pin=4711&size=l&day=2027-01-02&gift=on"\nNo new errors/);
});

test("a target that is ambiguous, covered or missing is named as such, with the candidates, and ends the run", async () => {
  const { url, requests } = await serve({
    "/": `<ul><li>Tea <button onclick="this.parentNode.remove()">Remove</button><li>Milk <button>Remove</button></ul>
      <a href="/next">Save draft</a><button id="under" style="position: fixed; bottom: 0">Pay</button>
      <div id="cookies" style="position: fixed; inset: auto 0 0; height: 60px">We use cookies</div>`,
  });
  const ambiguous = await run(url, ["click", "text=Remove"], ["click", "a"]);
  assert.match(ambiguous, /^Step 1 of 2 failed \(click "text=Remove"\): it is ambiguous: 2 elements match/);
  const [, tea] = /(e\d+) button "Remove" in "Tea Remove"\ne\d+ button "Remove" in "Milk Remove"/.exec(ambiguous);
  assert.equal((await pi.messages()).at(-2).parts.find(({ type }) => type === "tool").state.status, "error");
  const covered = await run(url, ["click", tea], ["click", "#under"]);
  assert.match(covered, /^Step 2 of 2 failed .*: it is covered by e\d+ div "We use cookies" \(#cookies\)/);
  assert.doesNotMatch(covered, /Tea/);
  const missing = await run(url, ["wait", "text=Save drafts", "100"]);
  assert.match(missing, /it is missing: nothing matches\. The nearest are:\n.*\n.*\ne\d+ link "Save draft"/);
  assert.match(await run(url, ["goto"], ["wait", tea, "100"]), /an id lasts only until its page is loaded anew/);
  assert.match(
    await run(url, ["click", "a"], ["press", undefined, "Return key"]),
    /^refused: step 2: press needs a key/,
  );
  assert.ok(!requests.some((request) => request.url === "/next"));
});

test("dialogs, new tabs, frames of either kind, workers and shadow trees are handled", async () => {
  const framed = await serve({
    "/": `<p style="height: 900px">Far down</p><button onclick="this.textContent = 'Paid'">Pay</button><input aria-label="Card">`,
  });
  const { url } = await serve({
    "/": `<button onclick="out.append(confirm('Sure?') + ' ')">Delete</button><button onclick="out.append(prompt('Name?') + ' ')">Rename</button>
      <button onclick="window.open('/login')">Log in</button><a href="/login" target="_blank">Terms</a><p id="out"></p><x-card><b>Slotted</b></x-card>
      <iframe src="http://127.0.0.1:${framed.port}/" style="margin: 900px 40px; border: 9px solid; padding: 7px"></iframe>
      <iframe srcdoc="<button onclick='parent.out.append(this.id)' id='inner'>Inner</button>"></iframe>
      <iframe sandbox srcdoc="<input type='checkbox' aria-label='No script'>"></iframe>
      <script>
        onmessage = ({ data }) => out.append(data + " ");
        document.querySelector("x-card").attachShadow({ mode: "open" }).innerHTML =
          '<button class="deep" onclick="new Worker(\\'/worker.js\\').onmessage = ({ data }) => out.append(data)"><slot></slot></button>';
      </script>`,
    "/worker.js": (_, response) =>
      response.writeHead(200, { "content-type": "text/javascript" }).end("postMessage('worked ')"),
    "/login": `<script>alert("At once")</script><button onclick="opener.postMessage('welcome'); window.close()">Agree</button>`,
  });
  const result = await run(
    url,
    ["click", "text=Delete"],
    ["click", "text=Delete", "dismiss"],
    ["click", "text=Rename", "Ada"],
    ["click", "text=Log in"],
    ["click", "text=Agree"],
    ["wait", "text=welcome"],
    ["click", "button.deep"],
    ["wait", "text=worked"],
    ["click", "text=Pay"],
    ["fill", "text=Card", "42"],
    ["press", undefined, "7"],
    ["click", "#inner"],
    ["click", "text=No script"],
  );
  assert.match(result, /^Ran 13 of 13 steps[\s\S]*"No script" checked/);
  assert.match(
    result,
    /\(confirm\) was accepted: "Sure\?"\n.*\(confirm\) was dismissed[\s\S]*opened a new tab.*\n.*\(alert\)/,
  );
  assert.match(result, /"true false Ada welcome worked inner"\ne\d+ button "Slotted"/);
  assert.match(
    withoutIds(result),
    /frame http:\/\/127\.0\.0\.1:\d+\/\n "Far down"\n button "Paid"\n textbox "Card" = "427"/,
  );
  assert.match(await run(url, ["click", "text=Terms"]), /\/login, 1280x800:\ne\d+ button "Agree"\nNo new errors/);
  assert.match(await run(url, ["goto"]), /:\ne\d+ button "Delete"/);
});

test("the agent cannot be led to another address, and its app reaches neither Easel's key nor its API", async () => {
  const other = await serve({ "/": "<h1>Not yours</h1>", "/ad": "<button>Advert</button>" });
  const away = elsewhere(other);
  const { url } = await serve({
    "/": `<a id="link" href="${away}">1</a> <a id="tab" target="_blank" href="${away}">2</a> <a id="redirect" href="/redirect">3</a>
      <form method="post" action="${away}"><button>4</button></form> <a id="easel" href="${pi.url}">5</a>
      <a id="file" href="file://${world.project}/prices.csv">6</a> <iframe src="${away}ad"></iframe> <iframe src="${pi.url}"></iframe><p id="out"></p>
      <script>
        fetch("${pi.url}/global/health", { mode: "no-cors" }).then(() => "reached", () => "refused")
          .then((outcome) => out.append(outcome + " " + localStorage.length + " " + typeof __easelReport));
      </script>`,
    "/redirect": (_, response) => response.writeHead(302, { location: away }).end(),
  });
  const clicks = ["#link", "#tab", "#redirect", "button", "#easel", "#file"].map((target) => ["click", target]);
  const result = await run(url, ["wait", "#out"], ...clicks, ["goto", undefined, "/redirect"]);
  assert.match(result, /^Step 8 of 8 failed .*: it leads to another site/);
  assert.match(result, /kept from going to http:\/\/elsewhere\.test:\d+\/, .* \(5 times\)/);
  assert.ok(result.includes(`at ${url}, `) && result.includes('"refused 0 undefined"'), result);
  assert.doesNotMatch(result, /Not yours|Advert|secret/);
  const addresses = [away, `file://${world.project}/prices.csv`, "javascript:alert(1)", `view-source:${url}`];
  const calls = [...addresses, pi.url].map((address) => running(url, [["goto", undefined, address]]));
  await pi.ask([...calls, running(away, []), running(pi.url, [])].map(next).join(" "));
  assert.deepEqual(
    toolResults(world).map(
      (text) => /not a web server on this machine|only a server on this machine|is Easel itself/.exec(text)?.[0],
    ),
    [
      ...addresses.map(() => "not a web server on this machine"),
      "is Easel itself",
      "only a server on this machine",
      "is Easel itself",
    ],
  );
  assert.deepEqual([...new Set(other.requests.map((request) => request.url))], ["/ad"]);
});

test("an HTML file is loaded anew after an edit, and gets no data file that the user has not allowed", async () => {
  const first = await run("page.html");
  assert.match(
    first,
    /may not read \["prices\.csv"\] until the user allows[\s\S]* at \/page\.html, .*\nh1 "One"\n"403"/,
  );
  const edit = tool("edit", { path: "page.html", edits: [{ oldText: "One", newText: "Two" }] });
  await pi.ask(`${edit} ${next(running("page.html", []))}`);
  assert.match(toolResults(world)[1], /h1 "Two"/);
});

test("Stop ends a run, a crash is reported and the next call works, and a login outlasts the browser", async () => {
  const { url, requests } = await serve({
    "/": ({ headers }, response) => response.end(`Hello ${headers.cookie}`),
    "/login": (_, response) =>
      response.writeHead(302, { location: "/?welcome", "set-cookie": "user=ada; HttpOnly" }).end(),
  });
  const waitIn = async (page, landing = page) => {
    await pi.send(
      running(url, [
        ["goto", undefined, page],
        ["wait", "#never", "120000"],
        ["goto", undefined, "/after"],
      ]),
    );
    await until(() => requests.some((request) => request.url === landing));
  };
  await waitIn("/login", "/?welcome");
  await pi.post(`/session/${pi.sessionId}/abort`);
  await pi.idle();
  const stopped = (await pi.messages()).flatMap(({ parts }) => parts).findLast(({ type }) => type === "tool");
  assert.match(stopped.state.error, /aborted: stopped after \d of 3 steps/);

  const cookies = () =>
    globSync(`${world.agentDir}/easel/browser/projects/*/1/easel-cookies.json`).map((file) => world.read(file));
  await until(() => cookies().join().includes('"ada"'));
  await waitIn("/?again");
  await world.crashBrowsers();
  await pi.idle();
  assert.match(toolResults(world)[0], /the browser crashed\nThe next call starts the browser again/);
  assert.match(await run(url), /"Hello user=ada"/);
  assert.ok(!requests.some((request) => request.url === "/after"));
});

test("doctor names the browser, which ends with a host that is killed", async () => {
  const doctor = world.spawn(binary, ["doctor", "--pi", piScript]);
  await doctor.exited;
  assert.match(doctor.output, /ok +browser +\S+\/chrome, \w*Chrome\/\d+/);
  await run("page.html");
  assert.equal(world.browsers().length, 1);
  process.kill(world.host().pid, "SIGKILL");
  await until(() => world.browsers().length === 0);
});
