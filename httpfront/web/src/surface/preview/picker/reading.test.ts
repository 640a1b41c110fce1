// @vitest-environment jsdom
import "./jsdom.test.setup";
import { beforeAll, beforeEach, describe, expect, test, vi } from "vitest";
import { pickedOf } from "./anchors";
import { describe as describePage } from "./describe";
import { candidates, find, foundElement } from "./driver/find";
import { lineOf, outline } from "./driver/outline";
import { selectedText } from "./live";
import { all, one, reported, show } from "./page.test.setup";
import { watchPasswords } from "./passwords";
import { clearProblems, quietly, reportProblems, watchProblems } from "./problems";

// The picker takes `fetch` as it loads.
const network = vi.hoisted(() => {
  globalThis.fetch = vi.fn();
  return vi.mocked(globalThis.fetch);
});

const read = (ids?: string[], offset = 0, limit = 50) => describePage({ ids, offset, limit });
const outlineLines = () =>
  outline()
    .lines.replace(/\be\d+ /g, "")
    .split("\n");

describe("the page's rows", () => {
  test("are the visible elements that have a role or a text, a page at a time", async () => {
    show(`<div><h1>Shop</h1><p hidden>gone</p><p style="visibility: hidden">unseen</p>
      <button aria-label="Close"><svg><path/></svg></button><span> two\n words </span></div>`);
    const { rows, total } = await read(undefined, 0, 2);
    expect(rows).toMatchObject([
      { id: "h1", role: "heading", text: "Shop" },
      { tag: "button", text: "Close" },
    ]);
    expect(total).toBe(4);
    expect((await read(undefined, 2)).rows).toMatchObject([{ tag: "svg" }, { text: "two words" }]);
  });

  test("have a named element's value, attributes, unusual styles and source, and say what is missing", async () => {
    show('<input id="q" name="query" style="opacity: 0.5; position: static" data-easel-source="a.html:7#f3">');
    one("input").value = "typed";
    const { rows, facts } = await read(["#q", "input", ".absent"]);
    expect(rows).toMatchObject([
      { value: "typed", attributes: { name: "query" }, style: { opacity: "0.5" }, source: { file: "a.html", line: 7 } },
    ]);
    expect(rows[0]?.style).not.toHaveProperty("position");
    expect(facts).toContain('nothing matches [".absent"]');
  });
});

describe("the agent's outline", () => {
  test("has texts, controls with their states, and the parts that hold them", () => {
    show(`<main><h2>Cart</h2><p>Two <b>items</b></p><p hidden>gone</p><ul></ul>
      <table><tr><td>Tea</td><td>3</td></tr></table>
      <label><input type="checkbox" checked> Gift</label>
      <select aria-label="Size"><option>S</option><option selected>M</option></select>
      <button disabled>Pay</button><div style="cursor: pointer">More</div><img alt="Logo"></main>`);
    expect(outlineLines()).toEqual([
      "main",
      ' h2 "Cart"',
      ' "Two items"',
      " list",
      " table",
      '  row "Tea | 3"',
      ' checkbox "Gift" checked',
      ' combobox "Size" = "M" of "S|M"',
      ' button "Pay" disabled',
      ' clickable "More"',
      " img Logo",
    ]);
  });

  test("names each control by an id that finds it until it has gone", () => {
    show("<button>Pay</button>");
    const [id = ""] = outline().lines.split(" ");
    expect([find(id).visible, foundElement()]).toEqual([1, one("button")]);
    show("<button>Pay</button>");
    expect(find(id).visible).toBe(0);
  });
});

describe("a step's target", () => {
  test.each([
    ["text=save", "<p>Save</p><button>Save all</button><button data-it><b>Save</b></button>"],
    ['text="Save"', "<button hidden>Save</button><p>Save it</p><button data-it>Save all</button>"],
    ["text=Email", "<label>Email <input data-it></label>"],
    ["text=Search", '<input placeholder="Search" data-it>'],
  ])("%s is the marked one of %s", (target, html) => {
    show(html);
    expect([find(target).visible, foundElement()]).toEqual([1, one("[data-it]")]);
  });

  test("that fits several, or none, has candidates", () => {
    show("<p>Ada <button>Delete</button></p><p>Grace <button>Delete</button></p><button>Checkout</button>");
    find("text=Delete");
    expect(candidates("text=Delete").exact.join()).toMatch(/in "Ada Delete".*in "Grace Delete"/);
    find("#check-out");
    expect(candidates("#check-out").near[0]).toMatch(/button "Checkout"/);
    expect(() => find("Save it!")).toThrow(/write text=Save/);
  });
});

describe("a password", () => {
  beforeAll(watchPasswords);
  const secret = "hunter  2";

  async function everythingRead(): Promise<string> {
    find("body *");
    const elements = all("body *").map(pickedOf);
    return JSON.stringify([await read(), await read(["body *"]), outline(), candidates(""), elements]);
  }

  test.each([
    '<input type="password" data-it>',
    '<input autocomplete="new-password" data-it>',
    '<input autocomplete="Current-Password webauthn" data-it>',
    '<label><input type="checkbox"> Protect with <input autocomplete="new-password" data-it></label>',
    '<label><input type="checkbox"> Protect with <input type="password" data-it></label>',
    '<input id="own" autocomplete="new-password" aria-labelledby="own" data-it>',
    '<input id="own" autocomplete="new-password" data-it><button aria-labelledby="own"></button>',
  ])("is never read from %s", async (html) => {
    show(html);
    one("[data-it]").value = secret;
    const text = await everythingRead();
    expect(text).not.toContain("hunter");
    expect(text).toContain("(hidden)");
  });

  test("that was typed in a shadow tree stays unread once it is shown", () => {
    show("<div></div>");
    const field = Object.assign(document.createElement("input"), { type: "password", value: secret });
    one("div").attachShadow({ mode: "open" }).append(field);
    field.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
    field.type = "text";
    expect(lineOf(field)).toMatch(/textbox = "\(hidden\)"$/);
  });

  test("stays unread once the app has shown it, and can then be copied by the user", async () => {
    show('<input type="password"><button>Do a hunt</button>');
    const field = Object.assign(one("input"), { value: secret });
    field.focus();
    field.select();
    expect(selectedText()).toBe("");
    field.type = "text";
    expect(await everythingRead()).not.toContain("hunter");
    expect(selectedText()).toBe(secret);
    field.value = "hunt";
    expect(outlineLines()).toContain('button "Do a hunt"');
  });
});

describe("the page's problems", () => {
  beforeAll(() => {
    console.error = () => {};
    watchProblems();
  });
  beforeEach(clearProblems);

  function problems(): string[] | undefined {
    reportProblems();
    return reported("problems")
      .at(-1)
      ?.map(({ text, count }) => `${count} ${text}`);
  }

  test("are worded as the console does, counted, and listed with the latest last", () => {
    const cyclic: Record<string, unknown> = {};
    cyclic.self = cyclic;
    console.error("%cNo %s at", "color: red", "key", `${location.origin}/a.js`, { id: 1 });
    console.error(cyclic, null);
    console.error("%cNo %s at", "", "key", "/a.js", { id: 1 });
    expect(problems()).toEqual(["1 [object Object] null", '2 No key at /a.js {"id":1}']);
  });

  test("are at most a hundred", () => {
    for (let at = 0; at < 130; at++) console.error(at);
    expect([problems()?.length, problems()?.[0]]).toEqual([100, "1 30"]);
  });

  test("have the app's failed requests, but not those that it aborts or that the picker makes", async () => {
    network.mockResolvedValue(new Response("", { status: 500 }));
    await fetch("/api/pay", { method: "post" });
    network.mockRejectedValueOnce(new TypeError("Failed to fetch"));
    await expect(fetch("/down")).rejects.toThrow(TypeError);
    network.mockRejectedValueOnce(new DOMException("", "AbortError"));
    await expect(fetch("/aborted")).rejects.toThrow();
    vi.useFakeTimers();
    await quietly(() => fetch("/font.woff2"));
    vi.runAllTimers();
    vi.useRealTimers();
    expect(problems()).toEqual(["1 POST /api/pay 500", "1 GET /down failed: Failed to fetch"]);
  });

  test("name only the last address of an XMLHttpRequest that is used again", () => {
    const request = new XMLHttpRequest();
    request.open("GET", "/first");
    request.dispatchEvent(new Event("load"));
    request.open("GET", "/second");
    request.dispatchEvent(new Event("error"));
    expect(problems()).toEqual(["1 GET /second failed"]);
  });

  test("have Vite's build error once, however often the page is read", async () => {
    show("<vite-error-overlay></vite-error-overlay>");
    one("vite-error-overlay").attachShadow({ mode: "open" }).innerHTML =
      `<p class="message">Unexpected token</p><p class="file">${location.origin}/src/App.tsx:3</p>`;
    await read();
    await read();
    expect(problems()).toEqual(["1 Unexpected token\n/src/App.tsx:3"]);
  });
});
