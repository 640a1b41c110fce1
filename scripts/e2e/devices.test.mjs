// Adding a phone through an HTTPS proxy of the test's own, and Easel's own settings in the page.
import assert from "node:assert/strict";
import { test } from "node:test";
import { chatIn } from "./harness/chat.mjs";
import { httpsProxy } from "./harness/https-proxy.mjs";
import { alive, binary, until, World } from "./harness/world.mjs";

const button = (scope, name) => scope.getByRole("button", { name, exact: true });
// The composer shows earlier, but a message that is sent before the page knows its session starts a new one.
const signedIn = (page) => page.waitForURL(/#session=/);
const heading = (page, name) => page.getByRole("heading", { name }).waitFor();

async function openSettings(page, section) {
  await button(page, "Settings").click();
  await button(page.getByRole("dialog"), section).click();
  return page.getByRole("dialog");
}

test("a phone is added with a code, outlasts a restart, and is removed alone", async (t) => {
  const world = await World.for(t, { easel: { mine: "kept" } });
  const settingsFile = `${world.agentDir}/easel/settings.json`;
  let pi = await world.rpc();
  const { url } = pi;
  const port = Number(new URL(url).port);
  const proxy = await httpsProxy(world, () => url);
  const newPhone = async (userAgent) =>
    (await world.browser({ ignoreHTTPSErrors: true, userAgent, viewport: { width: 390, height: 720 } })).newPage();
  const [android, iPhone] = [await newPhone("(Linux; Android 10) Chrome/130"), await newPhone("(iPhone) Safari/604")];
  const desk = await pi.page();
  let dialog = await openSettings(desk, "Devices");
  const shownLink = () => dialog.getByText("#token=").textContent();

  await t.test("the address is checked, and the desk sees the phone arrive", async () => {
    await button(dialog, "Add a phone").click();
    await dialog.getByText(`tailscale serve --bg ${port}`).waitFor();
    await dialog.getByLabel("HTTPS address").fill(proxy.replace("https", "http"));
    await button(dialog, "Show code").click();
    await dialog.getByRole("alert").getByText("Over plain HTTP").waitFor();
    await dialog.getByLabel("HTTPS address").fill(` ${proxy.replace("https://", "").toUpperCase()}/ `);
    await button(dialog, "Show code").dblclick();
    const link = await shownLink();
    assert.doesNotMatch(link, new RegExp(pi.token));
    await android.goto(link);
    await signedIn(android);
    await dialog.getByText("Android · Chrome is signed in").waitFor();
    assert.deepEqual(JSON.parse(world.read(settingsFile)), { port, mine: "kept", allowOrigin: [proxy] });

    await iPhone.goto(link);
    await heading(iPhone, "This code has been used or has expired");
  });

  await t.test("the locked screen takes a pasted link", async () => {
    await button(dialog, "New code").click();
    const link = await shownLink();
    for (const [pasted, problem] of [
      [proxy, "That is not a sign-in link"],
      [link.replace(proxy, "https://other.example"), "That link is for another address"],
      [link.slice(0, -1), "That link no longer works"],
      [` ${link} `],
    ]) {
      await iPhone.getByLabel("Paste a link").fill(pasted);
      await button(iPhone, "Sign in").click();
      if (problem) await iPhone.getByText(problem).waitFor();
    }
    await signedIn(iPhone);
    await dialog.getByText("iPhone · Safari is signed in").waitFor();
  });

  await t.test(
    "an orderly restart signs out only the desk, even after a phone has opened a terminal's link",
    async () => {
      await android.goto(`${proxy}/?again#token=${pi.token}`);
      await signedIn(android);
      await world.spawn(binary, ["stop"]).exited;
      pi.child.kill();
      await until(() => !alive(pi.pid) && !alive(pi.sidecarPid));
      pi = await world.rpc();
      await heading(desk, "This page needs its link");
      await android.goto(proxy);
      await signedIn(android);
      await chatIn(android).send("[[say from the phone]]");
      await chatIn(android).reply("from the phone").waitFor();
    },
  );

  await t.test("removing one phone locks it, and not the other", async () => {
    await desk.goto(pi.link());
    dialog = await openSettings(desk, "Devices");
    const row = dialog.locator(".settings-row", { hasText: "Android · Chrome" });
    await button(row, "Remove").click();
    await button(row, "Remove and sign out").click();
    await row.waitFor({ state: "detached" });
    await heading(android, "This phone has been signed out");
    await iPhone.goto(proxy);
    await chatIn(iPhone).reply("from the phone").waitFor();
  });

  await t.test("a setting is saved beside a hand edit, and a bad one is refused", async () => {
    await button(dialog, "Easel").click();
    const enter = async (label, text) => {
      await dialog.getByLabel(label, { exact: true }).fill(text);
      await desk.keyboard.press("Enter");
    };
    await enter("Port", "70000");
    await dialog.getByRole("alert").getByText("0 to 65535").waitFor();
    world.write(settingsFile, JSON.stringify({ port, allowOrigin: proxy, byHand: true }));
    await enter("Port", "0");
    await dialog.getByText("Takes effect after a restart").waitFor();
    assert.deepEqual(JSON.parse(world.read(settingsFile)), { port: 0, allowOrigin: proxy, byHand: true });
  });

  await t.test("Sign out everywhere removes the phones too", async () => {
    await button(dialog, "Devices").click();
    await button(dialog, "Sign out everywhere").click();
    await button(dialog, "Sign out").click();
    await heading(desk, "This page needs its link");
    await heading(iPhone, "This phone has been signed out");
    assert.deepEqual(world.pageErrors, []);
  });
});
