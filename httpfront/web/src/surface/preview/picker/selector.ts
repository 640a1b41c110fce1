import { childElementsOf } from "./children";

/** The sidecar takes no longer id. */
const maxBytes = 250;
const utf8 = new TextEncoder();

const marks = new WeakMap<Element, number>();
let marked = 0;

/** A name that a build tool or a utility framework made says nothing, and changes with the next edit. */
const isMeaningful = (name: string) => /^[a-z][a-z_-]{2,30}$/i.test(name) && !name.startsWith("svelte-");

const matchesOne = (selector: string) => document.querySelectorAll(selector).length === 1;

/** A short selector that matches only this element. */
export function selectorOf(element: Element): string {
  let selector = "";
  for (let at: Element | null = element; at; at = at.parentElement) {
    selector = selector ? `${stepOf(at)} > ${selector}` : stepOf(at);
    if (utf8.encode(selector).length > maxBytes) break;
    // A bare position would match another element after the least mutation, so it needs a name above it.
    if (/^[^>]*([#.[]|^body|^html|^h1|^main)/.test(selector) && matchesOne(selector)) return selector;
  }
  return mark(element);
}

/** Gives an element an attribute to be selected by. A copy that the app has made of the element loses that attribute. */
function mark(element: Element): string {
  const number = marks.get(element) ?? ++marked;
  marks.set(element, number);
  const selector = `[data-easel-id="${number}"]`;
  for (const other of document.querySelectorAll(selector))
    if (other !== element) other.removeAttribute("data-easel-id");
  if (!element.matches(selector)) element.setAttribute("data-easel-id", String(number));
  return selector;
}

function stepOf(element: Element): string {
  const [id, testId] = [element.getAttribute("id"), element.getAttribute("data-testid")];
  const names = [id && `#${CSS.escape(id)}`, testId && `[data-testid="${CSS.escape(testId)}"]`];
  const name = names.find((each) => each && each.length < 80 && matchesOne(each));
  if (name) return name;
  const className = [...element.classList].find(isMeaningful);
  const step = CSS.escape(element.localName) + (className ? `.${className}` : "");
  const siblings = childElementsOf(element.parentElement).filter(({ localName }) => localName === element.localName);
  const isAlone = siblings.every((other) => other === element || !other.matches(step));
  return isAlone ? step : `${step}:nth-of-type(${siblings.indexOf(element) + 1})`;
}
