/** Elements as the model reads them. */

import { getRole } from "dom-accessibility-api";
import type { Described, PickerMethods } from "../protocol";
import { nameOf, readableValue } from "./passwords";
import { addBuildError, reportProblems } from "./problems";
import { followSelection } from "./selection";
import { selectorOf } from "./selector";
import { originOf } from "./source";

/** The styles that matter, each with the values that are not worth saying. */
const styles: Record<string, RegExp | undefined> = {
  display: undefined,
  position: /^static$/,
  color: undefined,
  "background-color": /^rgba\(.*, 0\)$/,
  "background-image": /^none$/,
  "font-family": undefined,
  "font-size": undefined,
  "font-weight": /^400$/,
  "line-height": /^normal$/,
  "text-align": /^start$/,
  padding: /^0px$/,
  margin: /^0px$/,
  border: /^0px|^$/,
  "border-radius": /^0px$/,
  "box-shadow": /^none$/,
  gap: /^normal$/,
  "flex-direction": /^row$/,
  "justify-content": /^normal$/,
  "align-items": /^normal$/,
  "grid-template-columns": /^none$/,
  overflow: /^visible$/,
  opacity: /^1$/,
  visibility: /^visible$/,
  "z-index": /^auto$/,
  transform: /^none$/,
};
const attributes = ["class", "href", "src", "type", "name", "placeholder", "disabled", "aria-expanded"];

const brief = (text: string, limit: number) => text.replace(/\s+/g, " ").trim().slice(0, limit).toWellFormed();

export const describe: PickerMethods["describe"] = async ({ ids, offset, limit, sourceMs }) => {
  followSelection();
  addBuildError();
  reportProblems();
  const { scrollHeight, scrollWidth } = document.documentElement;
  const facts = [
    `its title is ${JSON.stringify(brief(document.title, 100))}`,
    `the viewport is ${innerWidth}x${innerHeight}, and the page ${scrollWidth}x${scrollHeight}`,
  ];
  const matches = ids?.map((id) => [...document.querySelectorAll(id)]);
  const missing = ids?.filter((_, at) => matches?.[at]?.length === 0) ?? [];
  if (missing.length > 0) facts.push(`nothing matches ${JSON.stringify(missing)}`);
  const elements = matches ? [...new Set(matches.flat())] : outlined();
  const page = elements.slice(offset, offset + limit);
  const rows = ids ? await Promise.all(page.map((element) => detailOf(element, sourceMs))) : page.map(outlineOf);
  return { rows, total: elements.length, facts };
};

const ownText = ({ childNodes }: Element) =>
  brief([...childNodes].map((node) => (node instanceof Text ? node.data : " ")).join(""), 100);

/** The visible elements that have a role or a text of their own, in the page's order. */
function outlined(): Element[] {
  const tells = (element: Element) =>
    getRole(element) !== null || ownText(element) !== "" || element.matches("canvas, svg, video, iframe");
  const isShown = (element: Element) => element.checkVisibility({ visibilityProperty: true });
  return [...document.querySelectorAll("body *:not(svg *, option)")].filter((each) => tells(each) && isShown(each));
}

function outlineOf(element: Element): Described {
  const { x, y, width, height } = element.getBoundingClientRect();
  const role = getRole(element) ?? undefined;
  const isControl = element.matches("a, button, input, select, textarea, img, [aria-label]");
  return {
    id: selectorOf(element),
    tag: element.localName,
    role,
    text: (isControl && brief(nameOf(element), 100)) || ownText(element) || undefined,
    x: Math.round(x + scrollX),
    y: Math.round(y + scrollY),
    width: Math.round(width),
    height: Math.round(height),
  };
}

async function detailOf(element: Element, sourceMs?: number): Promise<Described> {
  const row = outlineOf(element);
  const computed = getComputedStyle(element);
  const style = Object.entries(styles).flatMap(([name, usual]) => {
    const value = computed.getPropertyValue(name);
    return usual?.test(value) ? [] : [[name, brief(value, 120)]];
  });
  const given = attributes.filter((name) => element.hasAttribute(name));
  const isField = element.matches("input:not([type=hidden]), textarea, select");
  // biome-ignore lint/performance/useDomNodeTextContent: what is rendered is the point
  const shown = element instanceof HTMLElement ? element.innerText : element.textContent;
  return {
    ...row,
    text: brief(shown, 500) || row.text,
    value: isField ? brief(readableValue(element as HTMLInputElement), 200) : undefined,
    attributes:
      given.length > 0
        ? Object.fromEntries(given.map((name) => [name, brief(element.getAttribute(name) ?? "", 300)]))
        : undefined,
    style: Object.fromEntries(style),
    ...(await originOf(element, sourceMs)),
  };
}
