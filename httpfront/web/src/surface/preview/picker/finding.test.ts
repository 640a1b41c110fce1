// @vitest-environment jsdom
import "./jsdom.test.setup";
import { afterEach, describe, expect, test, vi } from "vitest";
import * as untrusted from "../untrusted";
import { anchorOf, findAnchored, follow, pickedOf, track } from "./anchors";
import { all, one, reported, show } from "./page.test.setup";
import { pick, restore, selectById, selectedElements } from "./selection";
import { selectorOf } from "./selector";

const rows = (...names: string[]) =>
  `<ul>${names.map((name) => `<li><span>${name}</span> <button>Delete</button></li>`).join("")}</ul>`;
const rowOf = (element?: Element) => element?.closest("li")?.querySelector("span")?.textContent;

describe("a selector", () => {
  test.each([
    ['<p id="intro" data-it></p>', "#intro"],
    ['<p data-testid="sum" data-it></p>', '[data-testid="sum"]'],
    ['<p class="css-1x2y svelte-abc w-4 card" data-it></p>', "p.card"],
    ['<nav id="top"><a></a><b></b><a data-it></a></nav>', "#top > a:nth-of-type(2)"],
    ['<p id="twice"></p><p id="twice" data-it></p>', "body > p:nth-of-type(2)"],
    ["<div><em data-it></em></div>", "body > div > em"],
    ['<form class="stay"><input name="children"><button data-it></button></form>', "form.stay > button"],
  ])("of %s is %s", (html, selector) => {
    show(html);
    expect(selectorOf(one("[data-it]"))).toBe(selector);
  });

  test("matches only its element and is short enough for the page, whatever the names and the depth", () => {
    show(`<p id="1 a:b"><i id=":r1:"></i><i data-testid='say "hi"'></i><o:p></o:p></p>
      <svg><linearGradient/><foreignObject><p></p></foreignObject></svg>
      <div id="${"表".repeat(78)}"><div><div><div><p></p><p></p></div></div></div></div>
      ${"<section>".repeat(30)}`);
    for (const element of all("body *")) {
      const [picked] = untrusted.picked([pickedOf(element)]);
      expect(picked && all(picked.id)).toEqual([element]);
    }
  });

  test("of a deep element does not match the copy that the app has made of it", () => {
    show(`${"<section>".repeat(30)}<p></p>`);
    const original = one("p");
    selectorOf(original);
    original.after(original.cloneNode());
    for (const element of all("p")) expect(one(selectorOf(element))).toBe(element);
  });
});

describe("an anchor", () => {
  test("finds its element in a page that was rendered anew, in another order", () => {
    show(rows("Ada", "Grace", "Linus"));
    const anchor = anchorOf(one("li:nth-child(2) button"));
    show(rows("Ken", "Linus", "Ada", "Grace"));
    expect(rowOf(findAnchored(anchor))).toBe("Grace");
    show(rows("Ada", "Linus"));
    expect(findAnchored(anchor)).toBeUndefined();
  });

  test("tells true copies apart only while none has come or gone", () => {
    show(rows("Ada", "Ada"));
    const anchor = anchorOf(one("li:nth-child(2) button"));
    show(rows("Ada", "Ada"));
    expect(findAnchored(anchor)).toBe(one("li:nth-child(2) button"));
    show(rows("Ada", "Ada", "Ada"));
    expect(findAnchored(anchor)).toBeUndefined();
  });

  test("goes by an id when the text has changed, and by the text when the id has", () => {
    show('<button id="r1">Save</button>');
    const anchor = anchorOf(one("button"));
    show('<button>Save</button><button id="r1">Saving</button>');
    expect(findAnchored(anchor)).toBe(one("#r1"));
    show('<button id="r7">Save</button>');
    expect(findAnchored(anchor)).toBe(one("#r7"));
  });

  test.each(["delete-grace", "delete-ada"])("does not slide onto the copy that is left, whose id is %s", (otherId) => {
    show(`<li>Ada <button id="delete-ada">Delete</button></li><li>Grace <button id="${otherId}">Delete</button></li>`);
    const anchor = anchorOf(one("li:first-child button"));
    one("li:first-child").remove();
    expect(findAnchored(anchor)).toBeUndefined();
  });

  test("that was stored with an id and no rank among its copies is still found", () => {
    show('<button id="a">Delete</button><button id="b">Delete</button>');
    const stored = { tag: "button", id: "b", text: "Delete", context: "", depth: 0, index: 0, copies: 1 };
    expect(findAnchored(stored)).toBe(one("#b"));
  });

  test("that the page has checked still finds a text that is cut inside an emoji", () => {
    show(`<p>${"a".repeat(199)}😀</p>`);
    expect(findAnchored(untrusted.anchor(anchorOf(one("p"))))).toBe(one("p"));
  });
});

describe("a tracked element", () => {
  test("is the one with its content, when a framework has reused its node", () => {
    show(rows("Ada", "Grace"));
    const tracked = track(one("li:first-child button"));
    one("ul").insertAdjacentHTML("beforeend", "<li><span></span> <button>Delete</button></li>");
    for (const [at, name] of ["Ken", "Ada", "Grace"].entries()) one(`li:nth-child(${at + 1}) span`).textContent = name;
    expect(rowOf(follow(tracked, true)?.element)).toBe("Ada");
  });

  test("is still itself when only its text has changed", () => {
    show('<form><input name="children"><time>10:00</time></form>');
    const tracked = track(one("time"));
    one("time").textContent = "10:01";
    expect(follow(tracked, true)?.anchor.text).toBe("10:01");
  });

  test("is not looked for at another address", () => {
    show("<button>Save</button>");
    const tracked = track(one("button"));
    show("<button>Save</button>");
    expect([follow(tracked, true)?.element, follow(tracked, false)]).toEqual([one("button"), undefined]);
  });
});

describe("the selection", () => {
  afterEach(() => {
    selectById([]);
    vi.useRealTimers();
  });
  const ids = (event: "picked" | "followed") =>
    reported(event)
      .at(-1)
      ?.map(({ id }) => id);

  test("is reported as it is picked, as it moves and as it goes", async () => {
    vi.useFakeTimers();
    show(rows("Ada", "Grace"));
    pick([one("li:nth-child(2) button")]);
    expect(ids("picked")).toEqual(["body > ul > li:nth-of-type(2) > button"]);
    show(rows("Grace", "Ada"));
    await vi.runAllTimersAsync();
    expect(ids("followed")).toEqual(["body > ul > li:nth-of-type(1) > button"]);
    show(rows("Ada"));
    await vi.runAllTimersAsync();
    expect(ids("followed")).toEqual([]);
  });

  test("takes only the selectors that match one element", () => {
    show(rows("Ada", "Grace"));
    expect(selectById(["button", "table", "ul"]).map(({ anchor }) => anchor.tag)).toEqual(["ul"]);
  });

  test("is restored after a reload, unless the user has picked meanwhile", async () => {
    vi.useFakeTimers();
    show(rows("Ada", "Grace"));
    const anchors = [anchorOf(one("li:first-child button"))];
    await Promise.all([restore(anchors), vi.runAllTimersAsync()]);
    expect(selectedElements().map(rowOf)).toEqual(["Ada"]);

    selectById([]);
    const restored = restore(anchors);
    pick([one("li:last-child button")]);
    await Promise.all([restored, vi.runAllTimersAsync()]);
    expect(selectedElements().map(rowOf)).toEqual(["Grace"]);
  });
});
