// The page on a terminal's session: composing, streaming, queueing and stopping.
import assert from "node:assert/strict";
import { after, afterEach, test } from "node:test";
import { chatIn } from "./harness/chat.mjs";
import { PNG } from "./harness/surface.mjs";
import { textOf, tool, until, World } from "./harness/world.mjs";

const world = await World.create({
  files: { "notes/my plan.md": "one\ntwo\nthree\n" },
  settings: { retry: { baseDelayMs: 60_000 } },
  agentFiles: {
    "skills/tidy/SKILL.md": "---\nname: tidy\ndescription: Tidies up\n---\nBe neat.",
  },
});
after(() => world.close());
const pi = await world.terminal();
const chat = chatIn(await pi.page({ session: "", permissions: ["clipboard-read", "clipboard-write"] }));
const { page, box, button, send, prompt, reply } = chat;
const lastPrompt = () => world.model.requests.at(-1).messages.findLast(({ role }) => role === "user");
const received = (text) => world.model.requests.at(-1).messages.filter((message) => textOf(message) === text).length;

afterEach(async () => {
  await pi.post(`/api/easel/session/${chat.session()}/stop`);
  await box.fill("");
  assert.deepEqual(world.pageErrors.splice(0), []);
});

test("a link with no session shows the terminal's, and loses its secret", async () => {
  await page.waitForURL(`${pi.url}/#session=${pi.sessionId}`);
  pi.type("from the terminal [[say seen in both]]");
  await reply("seen in both").waitFor();
  await page.getByRole("main").getByText("project · 110 tokens · $0.00012").waitFor();
  await page.getByRole("meter", { name: /Context used: 110/ }).waitFor({ state: "attached" });
});

test("the user's text shows as typed, and the reply as Markdown", async () => {
  const typed = "**not bold**  <b>x</b>\n    indented [[say |a|b|\n|-|-|\n|$x^2$|2|\n\n```js\nconst a = 1;\n```]]";
  await send(typed);
  // A new row is hidden until it has been measured, and has no inner text until then.
  assert.equal(await prompt("not bold").locator(".prompt-text:visible").innerText(), typed);
  await reply().locator("td .katex").waitFor();
  await reply().locator(".hljs-keyword", { hasText: "const" }).waitFor();
  await button("Copy", page.locator(".code-block")).click();
  await until(async () => (await page.evaluate(() => navigator.clipboard.readText())) === "const a = 1;");
  await pi.sees("not bold");
});

test("the Enter that confirms an IME composition does not send, in Chrome's order or Safari's", async () => {
  await box.fill("你好");
  const keydown = (init) => box.dispatchEvent("keydown", { key: "Enter", ...init });
  await box.dispatchEvent("compositionstart");
  await keydown({ isComposing: true, keyCode: 13 });
  await box.dispatchEvent("compositionend");
  await keydown({ isComposing: false, keyCode: 229 });
  await box.press("Shift+Enter");
  await box.pressSequentially("[[say 好]]");
  await chat.holds("你好\n[[say 好]]");
  await box.press("Enter");
  await reply("好").waitFor();
  assert.equal(textOf(lastPrompt()), "你好\n[[say 好]]");
});

test("a draft with a pasted image, a dropped one and a dropped file survives a reload, and the model gets all", async () => {
  await box.fill("look [[say two pictures]]");
  await box.evaluate((element, data) => {
    const carrying = (name, type, content = Uint8Array.fromBase64(data)) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([content], name, { type }));
      return transfer;
    };
    const drop = (dataTransfer) => element.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
    element.dispatchEvent(
      new ClipboardEvent("paste", { clipboardData: carrying("a.png", "image/png"), bubbles: true }),
    );
    drop(carrying("b.png", "image/png"));
    drop(carrying("c.zip", "application/zip", "PK"));
  }, PNG);
  await button("c.zip 2 bytes").waitFor();
  for (const name of ["a.png", "b.png"]) await page.getByRole("img", { name }).waitFor();
  await page.reload();
  for (const name of ["a.png", "b.png"]) await page.getByRole("img", { name }).waitFor();
  await button("Send").click();
  await reply("two pictures").waitFor();
  const sent = world.model.requests.at(-1).messages.find((message) => textOf(message).startsWith("look"));
  assert.equal(sent.content.filter(({ type }) => type === "image_url").length, 2);
  assert.match(textOf(lastPrompt()), /The user attached these files.*\n- .*c\.zip: /);
  await button("c.zip 2 bytes", prompt("look")).waitFor();
  await prompt("look").getByRole("img").nth(1).waitFor();
  await page.reload();
  await prompt("look").getByRole("img").nth(1).click();
  await page.getByRole("dialog", { name: "Image" }).press("Escape");
  assert.equal(await box.inputValue(), "");
});

test("a send whose answer is lost is delivered once, and does not stay in the draft", async () => {
  const text = "just once [[say got it]]";
  await page.route("**/prompt_async", (route) => route.fetch().then(() => route.abort()), { times: 2 });
  await send(text);
  await page.getByRole("alert").getByText("Easel cannot be reached").waitFor();
  await reply("got it").waitFor();
  await chat.holds("");
  await send("[[say and the next]]");
  await reply("and the next").waitFor();
  assert.equal(received(text), 1);
});

test("bash shows live in colour; finished steps fold; an edit is a diff, unified on a phone", async () => {
  await page.setViewportSize({ width: 390, height: 800 });
  const command = "printf '\\033[31mred\\033[0m\\n'; until [ -e go ]; do sleep 0.05; done";
  const edit = { path: "notes/my plan.md", edits: [{ oldText: "two", newText: "deux" }] };
  await send(`[[think pondering]] ${tool("bash", { command })} [[then edit ${JSON.stringify(edit)} ]] [[say edited]]`);
  const red = reply().locator("samp span[style*=color]", { hasText: "red" });
  await red.waitFor();
  world.write("go", "");
  await reply(/edited$/).waitFor();
  assert.equal(await red.count(), 0);

  await page.getByRole("button", { name: "3 steps bash, edit", expanded: false }).click();
  const [removed, added] = [page.locator("del", { hasText: "two" }), page.locator("ins", { hasText: "deux" })];
  const sideBySide = async () => (await removed.boundingBox()).y === (await added.boundingBox()).y;
  assert.equal(await sideBySide(), false);
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 390);
  await page.setViewportSize({ width: 1440, height: 900 });
  await until(sideBySide);
});

test("the transcript follows a reply until the user scrolls up", async () => {
  const transcript = page.getByRole("region", { name: "Conversation" });
  const below = () => transcript.evaluate((list) => list.scrollHeight - list.scrollTop - list.clientHeight);
  await send("[[stream 100000 5]]");
  await reply("<150:").waitFor();
  await until(async () => (await below()) < 30);
  await page.reload(); // a transcript that opens during a reply follows it too
  await reply("<150:").waitFor();
  await until(async () => (await below()) < 30);

  // Rows that shrink and grow just after a click scroll the list up, which is not the user's doing.
  await transcript.evaluate((list) => {
    const end = list.lastElementChild;
    end.style.minHeight = "600px";
    for (const type of ["pointerdown", "pointerup"]) end.dispatchEvent(new PointerEvent(type, { bubbles: true }));
    end.style.minHeight = "590px";
    end.getBoundingClientRect();
    end.style.minHeight = "900px";
  });
  await until(async () => (await below()) < 30);
  await transcript.evaluate((list) => list.lastElementChild.removeAttribute("style"));

  await transcript.hover();
  await page.mouse.wheel(0, -200);
  await button("Jump to the latest").waitFor();
  await until(async () => (await below()) > 500);
  await button("Jump to the latest").click();
  await until(async () => (await below()) < 30);
  await box.press("Escape");
  await reply("<150:").getByText("Stopped").waitFor();

  // On a busy machine the wheel's scroll and the page's own arrive as one, which goes down but stops short of the end.
  await transcript.evaluate((list) => {
    list.dispatchEvent(new WheelEvent("wheel", { deltaY: -200 }));
    list.lastElementChild.style.minHeight = "600px";
    list.scrollTop += 200;
  });
  await button("Jump to the latest").click();
  await transcript.evaluate((list) => list.lastElementChild.removeAttribute("style"));
});

test("steering and follow-ups show in the queue, and Stop hands them back", async () => {
  await send("[[wait never]]");
  await reply("waiting").waitFor();
  await send("turn left");
  const picture = page.getByRole("img", { name: "queued.png" });
  await page
    .locator("input[type=file]")
    .setInputFiles({ name: "queued.png", mimeType: "image/png", buffer: Buffer.from(PNG, "base64") });
  await picture.waitFor();
  await send("then rest", "Alt+Enter");
  const queued = page.getByRole("list", { name: "Queue" }).getByRole("listitem");
  await until(async () => (await queued.allTextContents()).join() === "Steerturn left,Follow upthen rest");
  await box.fill("half a thought");
  await button("Stop").click();
  await chat.holds("turn left\n\nthen rest\n\nhalf a thought");
  await picture.waitFor();
  await page.getByRole("button", { name: /^Remove/ }).click();
  await queued.first().waitFor({ state: "detached" });
  await button("Stop").waitFor({ state: "detached" });
});

test("a retry and a failure are marked", async () => {
  await send("[[fail 503]]");
  await page.getByText(/Retrying at .* \(attempt 1\)/).waitFor();
  await button("Stop").click();
  await pi.idle();
  await send("[[fail 400]]");
  await chat.link(pi.sessionId).getByRole("img", { name: "Failed" }).waitFor();
  await reply(/Failed.*scripted failure/)
    .last()
    .waitFor();
});

test("/ completes a skill and @ a file, and the skill's text stays folded", async () => {
  await box.pressSequentially("/tid");
  await page.getByRole("option", { name: "skill:tidy Tidies up" }).waitFor();
  await box.press("Enter");
  await box.pressSequentially("[[say neat]] @plan");
  await page.getByRole("option", { name: "notes/my plan.md" }).waitFor();
  await box.press("Tab");
  await chat.holds('/skill:tidy [[say neat]] "notes/my plan.md" ');
  await box.press("Enter");
  const bubble = prompt("my plan.md").last();
  await reply("neat").waitFor();
  assert.doesNotMatch(await bubble.textContent(), /Be neat/);
  await button("Skill: tidy").click();
  await bubble.getByText("Be neat.").waitFor();
});

test("the pickers set the thinking level and the model", async () => {
  await page.getByRole("button", { name: "Thinking level" }).click();
  await page.getByRole("menuitemradio", { name: "high", exact: true }).click();
  await button("Thinking level high").waitFor();
  await send("/model");
  await page.getByRole("option", { name: "text-only" }).waitFor();
  await page.keyboard.type("text");
  await page.keyboard.press("Enter");
  await button("Model text-only").waitFor();
  await send("[[say plain]]");
  await reply("plain").waitFor();
  assert.equal(world.model.requests.at(-1).model, "text-only");
});

test("the page follows the terminal to a new session, and Back returns", async () => {
  await pi.ask("[[say left behind]]");
  await reply("left behind").waitFor();
  pi.type("/new");
  await page.getByRole("heading", { name: "What shall we do in project?" }).waitFor();
  assert.notEqual(chat.session(), pi.sessionId);
  await page.goBack();
  await reply("left behind").waitFor();
});
