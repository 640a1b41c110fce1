/** Edits JSON as text. Parsing and printing it again would respell numbers such as 1.0, escapes and spacing. */

import { visit } from "jsonc-parser";
import { t } from "./words";

const maxDepth = 200;

/** An object or array, cut into the text of its members and the text around them. */
export interface Container {
  open: string;
  members: Member[];
  close: string;
}

export interface Member {
  /** The comma and spacing before it. The first member borrows the second's, in case it moves. */
  gap: string;
  /** Set in an object. */
  name?: string;
  /** The name as written, with its colon. */
  label: string;
  value: string;
}

/** How a file writes new values. */
export interface Style {
  /** Empty in a file of one line. */
  lineEnd: string;
  indent: string;
  /** Characters beyond ASCII are escaped, as by Python's `json.dump`. */
  ascii: boolean;
}

export function styleOf(json: string): Style {
  const [, lineEnd = "", indent = ""] = /^\s*\{\s*?(\r\n|\r|\n)([ \t]*)"/.exec(json) ?? [];
  return { lineEnd, indent, ascii: !/[\u0080-\uffff]/.test(json) && /(?<!\\)\\u(?!00[0-7])[\da-f]{4}/i.test(json) };
}

/** `depth` is the number of containers around the value. */
export function print(value: unknown, style: Style, depth = 0): string {
  const json = JSON.stringify(value, null, style.indent).replaceAll("\n", lineBreak(style, depth));
  const escaped = (character: string) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return style.ascii ? json.replace(/[\u0080-\uffff]/g, escaped) : json;
}

function lineBreak({ lineEnd, indent }: Style, depth: number): string {
  return lineEnd + indent.repeat(depth);
}

/** Cuts a valid object or array that stands at `depth`. An empty one gets the spacing that members would need. */
export function split(json: string, style: Style, depth: number): Container {
  const spans: { start: number; valueStart: number; end: number; name?: string }[] = [];
  let level = 0;
  let property: { start: number; name: string } | undefined;
  const begin = (offset: number) => {
    if (level === 1) spans.push({ start: offset, valueStart: offset, end: offset, ...property });
    if (++level > maxDepth) throw new Error(t.tooDeep(maxDepth));
  };
  const end = (offset: number, length: number) => {
    const span = spans.at(-1);
    if (--level === 1 && span) span.end = offset + length;
  };
  visit(json, {
    onObjectProperty(name, start) {
      if (level === 1) property = { start, name };
    },
    onObjectBegin: begin,
    onArrayBegin: begin,
    onObjectEnd: end,
    onArrayEnd: end,
    onLiteralValue(_, offset, length) {
      begin(offset);
      end(offset, length);
    },
  });
  const [first, last] = [spans[0], spans.at(-1)];
  const open = first ? json.slice(0, first.start) : json.charAt(0) + lineBreak(style, depth + 1);
  const close = last ? json.slice(last.end) : lineBreak(style, depth) + json.slice(-1);
  const members = spans.map(({ start, valueStart, end, name }, index) => {
    const [left, right] = index === 0 ? [first, spans[1]] : [spans[index - 1], spans[index]];
    const gap = left && right ? json.slice(left.end, right.start) : `,${open.slice(1)}`;
    return { gap, name, label: json.slice(start, valueStart), value: json.slice(valueStart, end) };
  });
  return { open, members, close };
}

/** A member to add, spaced like the others. */
export function newMember({ open, members: [like] }: Container, value: string, name?: string): Member {
  const colon = like?.label.slice(like.label.lastIndexOf('"') + 1) ?? ":";
  return { gap: like?.gap ?? `,${open.slice(1)}`, name, label: name === undefined ? "" : `"${name}"${colon}`, value };
}

export function join({ open, members, close }: Container): string {
  if (members.length === 0) return open.trim() + close.trim();
  return open + members.map(({ gap, label, value }, index) => (index > 0 ? gap : "") + label + value).join("") + close;
}
