/** The page in few bytes: a line for each text, picture and control, under the parts that hold them. */

import { getRole } from "dom-accessibility-api";
import { focusedElement } from "../live";
import { nameOf, readableValue } from "../passwords";
import { idOf } from "./ids";
import { childrenOf, tidy } from "./tree";

/** More lines than the host passes on. */
const maxLines = 3000;
const maxText = 400;

const controlRoles =
  /^(button|link|checkbox|radio|switch|textbox|searchbox|combobox|listbox|option|slider|spinbutton|tab|treeitem|menuitem.*)$/;
/** These say nothing that their content does not. */
const silentRoles = /^(generic|none|presentation|paragraph|document|rowgroup|cell|gridcell|separator|term|definition)$/;
const skipped = "script, style, template, noscript, head, iframe, frame, svg:not([role], [aria-label])";

export const isControl = (element: Element): boolean =>
  controlRoles.test(getRole(element) ?? "") ||
  element.matches("input, textarea, select, summary, [contenteditable]:not([contenteditable=false])");

/** One element by itself, such as `e4 button "Save" disabled`. */
export function lineOf(element: Element): string {
  const name = tidy(nameOf(element) || fallbackName(element), 100);
  const kind = getRole(element) ?? (element instanceof HTMLInputElement ? element.type : element.localName);
  return [idOf(element), kind, name && JSON.stringify(name), ...statesOf(element)].filter(Boolean).join(" ");
}

const fallbackName = (element: Element) =>
  element.getAttribute("placeholder") ?? (element.matches("select, :read-write") ? "" : element.textContent);

function statesOf(element: Element): (string | false)[] {
  const isSet = (name: string) => element.getAttribute(`aria-${name}`) === "true";
  const value = valueIn(element);
  return [
    value !== "" && `= ${JSON.stringify(tidy(value, 200))}`,
    element instanceof HTMLSelectElement && `of ${JSON.stringify(labelsOf(element).slice(0, 12).join("|"))}`,
    (element.matches("input:checked") || isSet("checked") || isSet("pressed") || isSet("selected")) && "checked",
    (element.matches(":disabled") || isSet("disabled")) && "disabled",
    (isSet("expanded") || element.matches("[open] > summary")) && "expanded",
    (isSet("invalid") || element.matches(":user-invalid")) && "invalid",
    element === focusedElement() && "focused",
  ];
}

export const labelsOf = ({ options }: HTMLSelectElement) => [...options].map(({ label }) => tidy(label, 60));

function valueIn(element: Element): string {
  if (element instanceof HTMLSelectElement) return [...element.selectedOptions].map(({ label }) => label).join(", ");
  if (element instanceof HTMLElement && element.isContentEditable) return element.textContent;
  if (!(element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement)) return "";
  return /^(checkbox|radio|button|submit|reset)$/.test(element.type) ? "" : readableValue(element);
}

/** A text, which joins those beside it, or the lines of an element. A break keeps two texts apart. */
type Piece = string | string[];
const lineBreak: Piece = [];

export function outline(): { title: string; lines: string } {
  const budget = { lines: maxLines };
  const roots = innerWidth > 0 ? [...document.children] : []; // a hidden frame has no width
  const lines = linesOf(roots.flatMap((root) => piecesOf(root, budget, false)));
  if (budget.lines <= 0) lines.push("(The rest is left out; surface_read pages through all of it.)");
  return { title: tidy(document.title, 200), lines: lines.join("\n") };
}

function piecesOf(element: Element, budget: { lines: number }, isInClickable: boolean): Piece[] {
  if (budget.lines <= 0 || element.matches(skipped)) return [];
  const { display, visibility, cursor } = getComputedStyle(element);
  if (display !== "contents" && !element.checkVisibility()) return [];
  const [isShown, role] = [visibility === "visible", getRole(element) ?? "generic"];
  const holdsOptions = role === "listbox" && !(element instanceof HTMLSelectElement);
  if (!display.startsWith("inline")) budget.lines--;
  if (isShown && isControl(element) && !holdsOptions) return [[lineOf(element)]];
  if (isShown && element.matches("img, svg, canvas, video"))
    return role === "presentation" ? [] : [[`${element.localName} ${tidy(nameOf(element), 100)}`.trim()]];

  // An element that only a script makes clickable shows that by its cursor.
  const isClickable = isShown && cursor === "pointer" && !isInClickable && !element.matches("label");
  const isFolded = element.matches("details:not([open])");
  const inner = childrenOf(element).flatMap((child): Piece[] => {
    if (child instanceof Element) return piecesOf(child, budget, cursor === "pointer");
    // A label's text is its control's name.
    const isName = element instanceof HTMLLabelElement && element.control?.checkVisibility();
    return child instanceof Text && isShown && !isFolded && !isName ? [child.data] : [];
  });
  if (isClickable) return [headed(`${idOf(element)} clickable`, linesOf(inner))];
  if (display === "table-cell") return [...inner.filter((piece) => piece.length > 0), " | "];
  if (!silentRoles.test(role)) return [headed(role === "heading" ? element.localName : role, linesOf(inner))];
  return display.startsWith("inline") && element.localName !== "br" ? inner : [lineBreak, ...inner, lineBreak];
}

function linesOf(pieces: Piece[]): string[] {
  const lines: string[] = [];
  let text = "";
  for (const piece of [...pieces, lineBreak]) {
    if (typeof piece === "string") {
      text += piece;
      continue;
    }
    const line = tidy(text.replace(/^[\s|]+|[\s|]+$/g, ""), maxText);
    if (line) lines.push(JSON.stringify(line));
    for (const own of piece) lines.push(own);
    text = "";
  }
  return lines;
}

/** A part that begins with a text has that on its own line. An empty one is listed too, since that may be the bug. */
function headed(head: string, lines: string[]): string[] {
  const startsWithText = lines[0]?.startsWith('"');
  return [
    startsWithText ? `${head} ${lines[0]}` : head,
    ...lines.slice(startsWithText ? 1 : 0).map((line) => ` ${line}`),
  ];
}
