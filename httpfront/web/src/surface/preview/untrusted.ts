/** Gives what came from the frame the shapes and sizes that the protocol promises. The app can send anything. */

import type { SourceHint } from "../../api/wire";
import { isObject } from "../kit/operations";
import type { Anchor, Described, PageInfo, Picked, Problem } from "./protocol";

const maxIdBytes = 256;
const maxRowLength = 8000;

export const text = (value: unknown, limit: number) =>
  typeof value === "string" ? value.slice(0, limit).toWellFormed() : "";
export const count = (value: unknown) => (Number.isSafeInteger(value) ? Math.max(0, value as number) : 0);
export const fields = (value: unknown) => (isObject(value) ? value : {});
export const list = (value: unknown, limit: number): unknown[] => (Array.isArray(value) ? value.slice(0, limit) : []);

const isId = (id: unknown): id is string => typeof id === "string" && id !== "" && new Blob([id]).size <= maxIdBytes;

/** The address always starts with one slash, so that it cannot name another host. */
export function pageInfo(value: unknown): PageInfo {
  const { address, canGoBack } = fields(value);
  return { address: `/${text(address, 2000).replace(/^[/\\]+/, "")}`, canGoBack: canGoBack === true };
}

export function anchor(value: unknown): Anchor {
  const given = fields(value);
  const [tag, id, own, context] = [given.tag, given.id, given.text, given.context].map((each) => text(each, 200));
  const [depth = 0, index = 0, copies = 0] = [given.depth, given.index, given.copies].map(count);
  return { tag: tag ?? "", id: id ?? "", text: own ?? "", context: context ?? "", depth, index, copies };
}

export function picked(value: unknown): Picked[] {
  return list(value, 50)
    .map(fields)
    .flatMap((each) => (isId(each.id) ? { id: each.id, anchor: anchor(each.anchor) } : []));
}

export function problems(value: unknown): Problem[] {
  return list(value, 100)
    .map(fields)
    .map((each) => ({
      kind: each.kind === "failed-request" ? "failed-request" : "console-error",
      text: text(each.text, 2000),
      count: count(each.count),
      at: count(each.at),
    }));
}

function hint(value: unknown): SourceHint | undefined {
  const { file, line, tag, checksum, text: own } = fields(value);
  return file
    ? {
        file: text(file, 1000),
        line: count(line),
        tag: text(tag, 80),
        checksum: text(checksum, 20),
        text: text(own, 1001).length > 1000 ? "" : text(own, 1000),
      }
    : undefined;
}

export function described(value: unknown, limit: number): Described[] {
  return list(value, limit)
    .map(fields)
    .flatMap(({ id, tag, source, components, ...rest }) => {
      if (!isId(id)) return [];
      const chain = list(components, 8).map((each) => ({
        name: text(fields(each).name, 80),
        source: hint(fields(each).source),
      }));
      return { id, tag: text(tag, 80), ...asJson(rest), source: hint(source), components: chain };
    });
}

function asJson(value: object): Record<string, unknown> {
  try {
    const json = JSON.stringify(value);
    return json.length <= maxRowLength ? JSON.parse(json) : {};
  } catch {
    return {}; // it has a cycle
  }
}
