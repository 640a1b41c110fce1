/** A notebook as the model reads it. */

import Anser from "anser";
import type { RunStatus } from "../../api/wire";
import type { ElementRow, Paging } from "../contract";
import { budgets, bytesOf, excerpt, preview } from "../kit/excerpt";
import { type Cell, isStale, rawOutputs } from "./cell";
import { describeChart } from "./charts";
import { htmlText } from "./html-text";
import { attachmentsOf, type Bundle, type Output, outputsOf, type Picture, pictureOf } from "./outputs";
import { type Passage, placeOf } from "./passage";
import { cellId, type StaleEditGuard } from "./stale-edits";

export interface Described {
  elements: ElementRow[];
  pictures: { elementId: string; picture: Picture }[];
}

/** The least that is shown of a selected cell, in bytes. Cells past the budget are left to `surface_read`. */
const minShare = 1200;
const maxOutputs = 20;
/** The host takes no more from one document. */
export const maxImages = 8;

export function describeSelection(
  cells: readonly Cell[],
  indexes: number[],
  passage: Passage | undefined,
  guard: StaleEditGuard,
  { offset, limit }: Paging = { offset: 0, limit: indexes.length },
): Described {
  const wanted = indexes.slice(offset, offset + limit);
  const share = Math.max(minShare, budgets.selection / wanted.length);
  const { elements, pictures } = describeCells(cells, wanted, guard, budgets.selection, share, passage);
  const unshown = (index: number): ElementRow => ({
    id: cellId(cells, index),
    type: cells[index]?.type ?? "",
    note: "not shown; use surface_read",
  });
  return { elements: indexes.map((index, place) => elements[place - offset] ?? unshown(index)), pictures };
}

/** As many of the cells as fit in a page. */
export function describePage(cells: readonly Cell[], indexes: number[], guard: StaleEditGuard): Described {
  return describeCells(cells, indexes, guard, budgets.page, indexes.length === 1 ? budgets.page : budgets.selection);
}

/** The outputs of the cells that the agent has run. If not all fit, the last do, since a failure is the last. */
export function describeRun(cells: readonly Cell[], ran: { index: number; status: RunStatus }[]) {
  const telling = ran.filter(({ index, status }) => status !== "ok" || rawOutputs(cells[index] as Cell).length > 0);
  const shown = telling.slice(-Math.floor(budgets.page / minShare));
  const share = Math.min(budgets.selection, budgets.page / shown.length);
  const elements = shown.map(({ index, status }) => {
    const cell = cells[index] as Cell;
    const texts = describeOutputs(outputsOf(cell));
    const row = { id: cellId(cells, index), type: cell.type, begins: preview(cell.source), status };
    return fitted(share, (limit) => ({ ...row, outputs: texts.map((output) => shortened(output, limit)) }));
  });
  const pictures = shown.flatMap(({ index }) => picturesOf(cells, index));
  const remarks = [];
  if (telling.length < ran.length) remarks.push("cells that ran without any output are not listed");
  if (shown.length < telling.length) remarks.push("only the last cells are listed; surface_read has the others");
  return { elements, pictures: [...pictures.slice(-maxImages), ...pictures.slice(0, -maxImages)], remarks };
}

function describeCells(
  cells: readonly Cell[],
  indexes: number[],
  guard: StaleEditGuard,
  budget: number,
  share: number,
  passage?: Passage,
): Described {
  const described: Described = { elements: [], pictures: [] };
  let used = 0;
  for (const index of indexes) {
    const cell = cells[index] as Cell;
    const id = cellId(cells, index);
    const outputs = outputsOf(cell);
    const texts = describeOutputs(outputs);
    const row = fitted(share, (limit) => ({
      id,
      type: cell.type,
      ...(cell.id && { number: index + 1 }),
      ...(passage?.key === cell.key && { selected: excerpt(passage.text, limit), selectedIn: placeOf(cell, passage) }),
      source: excerpt(cell.source, limit),
      ...(outputs.length > 0 && { outputs: texts.map((output) => shortened(output, limit)) }),
      ...(isStale(cell) && { stale: "the source was edited after these outputs were made" }),
    }));
    used += bytesOf(row);
    if (used > budget && described.elements.length > 0) break;
    guard.record(cell, index);
    described.elements.push(row);
    described.pictures.push(...picturesOf(cells, index));
  }
  return described;
}

export function picturesOf(cells: readonly Cell[], index: number): Described["pictures"] {
  const cell = cells[index] as Cell;
  const plots = outputsOf(cell).flatMap((output) => (output.kind === "result" && pictureOf(output.data)) || []);
  return [...plots, ...attachmentsOf(cell).values()].map((picture) => ({ elementId: cellId(cells, index), picture }));
}

/** Shortens the longest texts of a row until it fits, so that a long log does not crowd out the source or an error. */
function fitted(bytes: number, build: (limit: number) => ElementRow): ElementRow {
  let row = build(bytes);
  if (bytesOf(row) <= bytes) return row;
  const remark = `shortened; surface_read with ids ["${row.id}"] gives more, and the file has all`;
  for (let limit = bytes; bytesOf(row) > bytes && limit > 100; limit *= 0.8) row = { ...build(limit), note: remark };
  return row;
}

function shortened(output: Record<string, string>, limit: number): Record<string, string> {
  return Object.fromEntries(Object.entries(output).map(([name, text]) => [name, excerpt(text, limit)]));
}

/** Without colours, and of a progress bar only its last state. */
function plain(text: string): string {
  const lines = Anser.ansiToText(text).split("\n");
  return lines.map((line) => line.split("\r").findLast(Boolean) ?? "").join("\n");
}

export function describeOutputs(outputs: Output[]): Record<string, string>[] {
  const described = (output: Output): Record<string, string> => {
    if (output.kind === "error") return { error: plain(output.summary), traceback: plain(output.text) };
    if (output.kind !== "result") return { [output.kind]: plain(output.text) };
    return describeResult(output.data);
  };
  if (outputs.length <= maxOutputs) return outputs.map(described);
  const [first, last] = [outputs.slice(0, maxOutputs / 2), outputs.slice(-maxOutputs / 2)];
  return [...first.map(described), { cut: `${outputs.length - maxOutputs} outputs` }, ...last.map(described)];
}

function describeResult(data: Bundle): Record<string, string> {
  const { "text/plain": text, "text/html": html } = data;
  const picture = pictureOf(data);
  if (picture) return { result: plain(text ?? picture.mime), image: picture.mime };
  const chart = describeChart(data);
  if (chart) return { chart };
  // An object that has no text of its own prints as <its.Class>, and then its rich form says more.
  if (text && !/^<.*>$/.test(text)) return { result: plain(text) };
  const rich = data["text/markdown"] ?? data["text/latex"] ?? data["application/json"] ?? (html && htmlText(html));
  const scripted = html?.includes("<script") && `${text ?? "HTML"}, which a script would draw`;
  return { result: plain(rich || scripted || text || Object.keys(data).join(", ")) };
}
