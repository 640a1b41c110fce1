/** Finds the elements that a step's target names. */

import { nameOf } from "../passwords";
import { elementWith, isId } from "./ids";
import { isControl, lineOf } from "./outline";
import { childrenOf, isVisible, lineageOf, queryAll, tidy } from "./tree";

const maxCandidates = 10;

/** The visible matches of the last search. */
let found: Element[] = [];

export function foundElement(): Element {
  if (!found[0]) throw new Error("it has gone");
  return found[0];
}

export function find(target: string): { visible: number; hidden: number } {
  const all = matching(target);
  found = all.filter(isVisible);
  return { visible: found.length, hidden: all.length - found.length };
}

function matching(target: string): Element[] {
  if (isId(target)) return [elementWith(target) ?? []].flat();
  if (target.startsWith("text=")) return saying(normal(target.slice("text=".length).replace(/^(["'])(.*)\1$/, "$2")));
  try {
    return queryAll(target);
  } catch {
    throw new Error("it is no id from the outline and no CSS selector; for what an element says, write text=Save");
  }
}

const normal = (text: string) => tidy(text, 10_000).toLowerCase();

/** Those that say just this come before those that say more, and a control before a text that says the same. */
function saying(wanted: string): Element[] {
  const innermost: { element: Element; text: string }[] = [];
  const visit = (element: Element): string => {
    if (element.matches("script, style, head, noscript, option")) return "";
    const before = innermost.length;
    const whole = childrenOf(element)
      .map((child) => (child instanceof Element ? visit(child) : child instanceof Text ? child.data : ""))
      .join("");
    const name = element.matches("input, textarea, select, img, [aria-label], [title]") ? labelOf(element) : "";
    // Once an element inside has matched, those around it are not looked at.
    const text =
      innermost.length > before ? undefined : [name, whole].map(normal).find((each) => each.includes(wanted));
    if (text !== undefined) innermost.push({ element, text });
    return whole;
  };
  for (const root of document.children) visit(root);
  const meant = (matches: typeof innermost) => [...new Set(matches.map(({ element }) => controlOf(element)))];
  const [exact, all] = [meant(innermost.filter(({ text }) => text === wanted)), meant(innermost)];
  const choices = [exact.filter(isControl), exact, all.filter(isControl), all];
  return choices.find((choice) => choice.some(isVisible)) ?? all;
}

const labelOf = (element: Element) => nameOf(element) || (element.getAttribute("placeholder") ?? "");

/** The text of a button or a label stands for that control. */
function controlOf(element: Element): Element {
  const around = lineageOf(element).find((each) => isControl(each) || each instanceof HTMLLabelElement);
  if (!(around instanceof HTMLLabelElement)) return around?.matches("[role=listbox]") ? element : (around ?? element);
  // A control that is styled away is used through its label.
  const isUsable = around.control && around.control.getBoundingClientRect().width > 1 && isVisible(around.control);
  return (isUsable && around.control) || around;
}

/** The matches of the last search, and the controls whose names are most like the target. */
export function candidates(target: string): { exact: string[]; near: string[] } {
  const wanted = pairsOf(target.replace(/^text=/, ""));
  const likeness = (element: Element) => {
    const own = pairsOf(`${element.localName} ${element.id} ${element.getAttribute("class")} ${labelOf(element)}`);
    return [...own].filter((pair) => wanted.has(pair)).length;
  };
  const controls = found.length > 0 ? [] : queryAll("*").filter((each) => isControl(each) && isVisible(each));
  const near = controls.slice(0, 500).map((element) => ({ element, likeness: likeness(element) }));
  near.sort((a, b) => b.likeness - a.likeness);
  return {
    exact: found.slice(0, maxCandidates).map(inContext),
    near: near.slice(0, maxCandidates / 2).map(({ element }) => inContext(element)),
  };
}

/** Each two letters that stand side by side. Words that are alike share many. */
function pairsOf(text: string): Set<string> {
  const letters = [...normal(text).slice(0, 200)];
  return new Set(letters.slice(1).map((letter, at) => letters[at] + letter));
}

/** An element's line, with the text around it that tells it from its copies. */
function inContext(element: Element): string {
  const own = tidy(element.textContent, 80);
  const around = lineageOf(element)
    .map(({ textContent }) => tidy(textContent.slice(0, 1000), 80))
    .find((text) => text !== own && text);
  return around && around.length < 80 ? `${lineOf(element)} in ${JSON.stringify(around)}` : lineOf(element);
}
