/** Edits JSON as text. Parsing and printing it again would respell numbers such as 1.0, escapes and spacing. */

import { t } from "../../ui/i18n";

const maxDepth = 200;

/** An object or array, cut into the text of its members and the text around them. */
export interface Container {
  open: string;
  members: Member[];
  close: string;
}

export interface Member {
  /** The comma and spacing before it. The first member has a copy of the second's, in case it moves. */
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

/** Python also writes NaN and Infinity, which are read here as strings. */
export function parse(json: string): unknown {
  const tokens = /"[^"\\]*(?:\\.[^"\\]*)*"?|NaN|-?Infinity/g;
  return JSON.parse(json.replace(tokens, (token) => (token.startsWith('"') ? token : `"${token}"`)));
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
  const cuts = punctuation(json);
  const pieces = cuts.slice(1).map((cut, index) => {
    const padded = json.slice((cuts[index] ?? 0) + 1, cut);
    return { start: cut - padded.trimStart().length, text: padded.trim() };
  });
  const spans = pieces.flatMap(({ start, text }) => (text ? { start, end: start + text.length, text } : []));
  const [first, last] = [spans[0], spans.at(-1)];
  const open = first ? json.slice(0, first.start) : json.charAt(0) + lineBreak(style, depth + 1);
  const close = last ? json.slice(last.end) : lineBreak(style, depth) + json.slice(-1);
  const members = spans.map(({ text }, index): Member => {
    const [left, right] = index === 0 ? [first, spans[1]] : [spans[index - 1], spans[index]];
    const gap = left && right ? json.slice(left.end, right.start) : comma(open);
    if (open.includes("[")) return { gap, label: "", value: text };
    const nameEnd = closingQuote(text, 0) + 1;
    const value = text.slice(text.indexOf(":", nameEnd) + 1).trimStart();
    return { gap, name: JSON.parse(text.slice(0, nameEnd)), label: text.slice(0, -value.length), value };
  });
  return { open, members, close };
}

/** The object or array with which a longer text begins. */
export function leadingValue(text: string): string {
  return text.slice(0, (punctuation(text).at(-1) ?? -1) + 1);
}

/** The offsets of a container's own brackets and commas. Strings, which are most of a notebook, are skipped whole. */
function punctuation(json: string): number[] {
  const offsets = [];
  for (let at = 0, level = 0; at < json.length; at++) {
    const character = json[at];
    if (character === '"') at = closingQuote(json, at);
    else if (character === "[" || character === "{") {
      if (++level === 1) offsets.push(at);
      if (level > maxDepth) throw new Error(t.notebook.tooDeep(maxDepth));
    } else if (character === "]" || character === "}") {
      if (--level === 0) return [...offsets, at];
    } else if (character === "," && level === 1) offsets.push(at);
  }
  return offsets;
}

function closingQuote(json: string, opening: number): number {
  for (let at = json.indexOf('"', opening + 1); ; at = json.indexOf('"', at + 1)) {
    if (at < 0) return json.length;
    let backslashes = 0;
    while (json[at - 1 - backslashes] === "\\") backslashes++;
    if (backslashes % 2 === 0) return at;
  }
}

function comma(open: string): string {
  return `,${open.slice(1)}`;
}

/** A member to add, spaced like the others. */
export function newMember({ open, members: [like] }: Container, value: string, name?: string): Member {
  const colon = like?.label.slice(like.label.lastIndexOf('"') + 1) ?? ":";
  return { gap: like?.gap ?? comma(open), name, label: name === undefined ? "" : `"${name}"${colon}`, value };
}

/** Gives a member of an object another value, or adds it where Jupyter, which sorts keys, would have it. */
export function withMember(object: Container, name: string, value: string): Container {
  const { members } = object;
  const at = members.findLastIndex((member) => member.name === name);
  if (at >= 0) return { ...object, members: members.with(at, { ...(members[at] as Member), value }) };
  const place = members.findLastIndex((member) => (member.name ?? "") < name) + 1;
  return { ...object, members: members.toSpliced(place, 0, newMember(object, value, name)) };
}

export function join({ open, members, close }: Container): string {
  if (members.length === 0) return open.trim() + close.trim();
  return open + members.map(({ gap, label, value }, index) => (index > 0 ? gap : "") + label + value).join("") + close;
}
