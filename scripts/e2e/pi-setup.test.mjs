// Setting Pi up from the page: logins, packages and trust.
import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join, relative } from "node:path";
import { after, afterEach, before, test } from "node:test";
import { chatIn } from "./harness/chat.mjs";
import { serveGitPackage } from "./harness/git-package.mjs";
import { installMockProviders, secrets } from "./harness/mock-provider.mjs";
import { alive, root, textIn, until, World } from "./harness/world.mjs";

let world, mock, host, terminal, page, chat, settings;
const streams = [];
const addresses = [];

before(async () => {
  world = await World.create({ easel: { record: "recording.jsonl" } });
  rmSync(join(world.agentDir, "models.json"));
  world.write(join(world.agentDir, "settings.json"), JSON.stringify({ packages: [root] }));
  mock = await installMockProviders(world);
  // Two hosts: one without a terminal, which logs all that it can, and a terminal's own, which records.
  host = await world.serve(["--log-level", "debug"]);
  terminal = await world.terminal();
  streams.push(await host.events(), await terminal.events());
  page = await host.page();
  page.on("request", (request) => addresses.push(request.url()));
  chat = chatIn(page);
  settings = page.getByRole("dialog", { name: "Settings" });
});
afterEach(() => assert.deepEqual(world.pageErrors.splice(0), []));
after(() => world.close());

const row = (hasText) => settings.getByRole("listitem").filter({ hasText });
const press = (name, within = settings) => chat.button(name, within).click();
const confirm = (name) => press(name, settings.getByRole("group", { name }));
const sees = (text) => settings.getByText(text).first().waitFor();

async function openPackages() {
  if (await settings.isHidden()) await press("Settings", page);
  await press("Packages");
}

const commands = async () => (await host.get("/command")).map(({ name }) => name);

/** A temporary file or a process may be gone by the time it is read. */
function readIfThere(path) {
  try {
    return readFileSync(path, "latin1");
  } catch {
    return "";
  }
}

function withDescendants(pid) {
  const threads = existsSync(`/proc/${pid}`) ? readdirSync(`/proc/${pid}/task`) : [];
  const children = threads.flatMap((thread) => readIfThere(`/proc/${pid}/task/${thread}/children`).match(/\d+/g) ?? []);
  return [pid, ...children.flatMap(withDescendants)];
}

/** Each place that holds a secret now. Only Pi's auth.json may. */
async function placesWithSecrets() {
  const files = readdirSync(world.dir, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const paths = files.map(({ parentPath, name }) => join(parentPath, name));
  const places = {
    ...Object.fromEntries(paths.map((path) => [relative(world.dir, path), readIfThere(path)])),
    processes: [host.sidecarPid, terminal.pid]
      .flatMap(withDescendants)
      .map((pid) => readIfThere(`/proc/${pid}/cmdline`) + readIfThere(`/proc/${pid}/environ`))
      .join(),
    log: host.child.output,
    terminal: terminal.screen(),
    events: JSON.stringify(streams.map(({ all }) => all)),
    addresses: addresses.join(),
    page: await page.content(),
    storage: JSON.stringify(await page.context().storageState({ indexedDB: true })),
    sessionStorage: await page.evaluate(() => JSON.stringify(sessionStorage)),
  };
  return Object.keys(places).filter((name) => places[name].includes("s3cret"));
}

test("a first-time user connects providers, logs out again, and trusts the project", async (t) => {
  await t.test("a first-time user adds a key from the composer, with no terminal and no session", async () => {
    await press("Connect a provider", page);
    await press("Add key", row("Mock Key"));
    await settings.getByLabel("Enter API key").fill(secrets.key);
    await press("Continue");
    await sees("Key saved");
    await page.keyboard.press("Escape");
    await page.getByText("Pi has no model provider yet").waitFor({ state: "detached" });
    await chat.send("hello");
    await chat.reply("paid by key").waitFor();
    assert.deepEqual(await placesWithSecrets(), ["agent/auth.json"]);
  });

  await t.test("a login by device code survives a reload, and cancelling it ends its Pi", async () => {
    await chat.send("/login mock");
    await press("Log in", row("Mock Account"));
    await press("With a device code");
    await until(() => mock.polling.length > 0);
    await page.reload();
    await chat.send("/login");
    await sees("WXYZ-1234");
    await press("Cancel");
    await row("Mock Account").waitFor();
    assert.equal(alive(mock.polling[0]), false);
  });

  await t.test("a pasted code logs a running terminal in, and is not recorded or quoted", async () => {
    const asking = (kind) =>
      until(async () => {
        const login = await terminal.get("/api/easel/login");
        return login.prompt?.kind === kind && login;
      });
    // A request that names the terminal's session is one that a recording would otherwise keep.
    const answer = ({ id, prompt }, value) =>
      terminal.post(`/api/easel/login/${id}/answer`, { promptID: prompt.id, value, sessionID: terminal.sessionId });
    async function logIn(code) {
      await terminal.post("/api/easel/login", { provider: "mock-account", method: "oauth" });
      await answer(await asking("select"), "browser");
      await answer(await asking("manual_code"), `http://localhost/callback?code=${code}&state=1`);
      return until(async () => {
        const { state, error } = await terminal.get("/api/easel/login");
        return state !== "running" && [state, error];
      });
    }
    assert.deepEqual(await logIn(secrets.wrongCode), ["failed", "unknown code •••"]);
    assert.deepEqual(await logIn(secrets.code), ["succeeded", undefined]);
    assert.notEqual((await terminal.state()).model, undefined, "a Pi that had no model has one now");
    const model = { providerID: "mock-account", modelID: "m" };
    assert.equal(textIn(await terminal.ask("hello", { model })), "paid by token");
    assert.match(world.read(join(world.agentDir, "easel/recording.jsonl")), /"client".*hello/);
    assert.deepEqual(await placesWithSecrets(), ["agent/auth.json"]);
  });

  await t.test("a running worker and a running terminal see a logout", async () => {
    await press("Log out", row("Mock Key"));
    await confirm("Log out");
    await chat.button("Add key", row("Mock Key")).waitFor();
    const { models } = await host.get("/api/easel/models");
    assert.deepEqual(
      models.map(({ providerID }) => providerID),
      ["mock-account"],
    );
    await assert.rejects(host.ask("hello", { session: chat.session() }), /API key.*mock-key/);
    await terminal.post("/api/easel/logout", { provider: "mock-account" });
    await assert.rejects(terminal.ask("hello"), /no API key for mock-account/);
  });

  await t.test("trust is offered where resources were skipped, and reaches the next worker", async () => {
    world.write(".pi/prompts/ours.md", "ours");
    await host.post(`/api/easel/session/${chat.session()}/release`); // Pi decides on trust when it starts
    await page.keyboard.press("Escape");
    await chat.send("/reload");
    await press("Review trust…", page);
    await sees(".pi/prompts");
    await press("Trust project");
    await sees("You trust this project");
    assert.deepEqual(JSON.parse(world.read(join(world.agentDir, "trust.json"))), { [world.project]: true });
    await page.getByText("Pi skipped this project's own").waitFor({ state: "detached" });
    assert.ok((await commands()).includes("ours"));
  });
});

test("a package is installed from git, and its update keeps the user's files", async () => {
  const repository = await serveGitPackage(world, "notes");
  repository.publish({ "prompts/first.md": "one", ".gitignore": ".env" });
  await openPackages();
  await sees("A package runs as you");
  await settings.getByLabel("Package source").fill(repository.source);
  await chat.button("Install", settings).dblclick();
  await sees("Installed notes");

  world.write(join(repository.clone, ".env"), "mine");
  repository.publish({ "prompts/second.md": "two" });
  await press("Update", row("notes"));
  await confirm("Update");
  await sees("Updated notes");
  const { backup } = await host.get("/api/easel/packages/job");
  assert.deepEqual([existsSync(join(repository.clone, ".env")), world.read(join(backup, ".env"))], [false, "mine"]);
  assert.ok((await commands()).includes("second"));
});

test("a folder that keeps Pi from starting is taken back, with the cause", async () => {
  await openPackages();
  world.write("broken/index.js", `export default () => { throw new Error("no luck"); };`);
  await settings.getByLabel("Package source").fill("broken");
  await press("Install");
  await sees("Pi does not start with broken, so it was not kept");
  await sees("no luck");
  assert.doesNotMatch(world.read(join(world.agentDir, "settings.json")), /broken/);
});
