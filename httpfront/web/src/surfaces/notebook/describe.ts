/** A notebook as the model reads it. */

import Anser from "anser";
import { budgets, bytesOf, excerpt } from "../../editing/excerpt";
import type { ElementRow, Paging } from "../../surface/contract";
import { type Cell, isStale } from "./cell";
import { attachmentsOf, type Output, outputsOf, type Picture, pictureOf } from "./outputs";
import { cellId, type Sight } from "./sight";

/** Text that is selected within a cell. */
export interface Passage {
  key: number;
  text: string;
  /** Such as "source, lines 2-3" or "output". */
  where: string;
}

export interface Described {
  elements: ElementRow[];
  pictures: { elementId: string; picture: Picture }[];
}

/** The least that is shown of a selected cell, in bytes. Cells past the budget are left to `surface_read`. */
const minShare = 1200;
const maxOutputs = 20;

export function describeSelection(
  cells: readonly Cell[],
  indexes: number[],
  passage: Passage | undefined,
  sight: Sight,
  { offset, limit }: Paging = { offset: 0, limit: indexes.length },
): Described {
  const wanted = indexes.slice(offset, offset + limit);
  const share = Math.max(minShare, budgets.selection / wanted.length);
  const { elements, pictures } = describeCells(cells, wanted, sight, budgets.selection, share, passage);
  const unshown = (index: number): ElementRow => ({
    id: cellId(cells, index),
    type: cells[index]?.type ?? "",
    note: "not shown; use surface_read",
  });
  return { elements: indexes.map((index, place) => elements[place - offset] ?? unshown(index)), pictures };
}

/** As many of the cells as fit in a page. */
export function describePage(cells: readonly Cell[], indexes: number[], sight: Sight): Described {
  return describeCells(cells, indexes, sight, budgets.page, indexes.length === 1 ? budgets.page : budgets.selection);
}

function describeCells(
  cells: readonly Cell[],
  indexes: number[],
  sight: Sight,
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
      ...(passage?.key === cell.key && { selected: excerpt(passage.text, limit), selectedIn: passage.where }),
      source: excerpt(cell.source, limit),
      ...(outputs.length > 0 && { outputs: texts.map((output) => shortened(output, limit)) }),
      ...(isStale(cell) && { stale: "the source was edited after these outputs were made" }),
    }));
    used += bytesOf(row);
    if (used > budget && described.elements.length > 0) break;
    sight.show(cell, index);
    described.elements.push(row);
    const plots = outputs.flatMap((output) => (output.kind === "result" && pictureOf(output.data)) || []);
    for (const picture of [...plots, ...attachmentsOf(cell).values()])
      described.pictures.push({ elementId: id, picture });
  }
  return described;
}

/** Shortens the longest texts of a row until it fits, so that a long log does not crowd out the source or an error. */
function fitted(bytes: number, build: (limit: number) => ElementRow): ElementRow {
  let row = build(bytes);
  if (bytesOf(row) <= bytes) return row;
  const note = `shortened; surface_read with ids ["${row.id}"] gives more, and the file has all`;
  for (let limit = bytes; bytesOf(row) > bytes && limit > 100; limit *= 0.8) row = { ...build(limit), note };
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

function describeOutputs(outputs: Output[]): Record<string, string>[] {
  const described = (output: Output): Record<string, string> => {
    if (output.kind === "error") return { error: plain(output.summary), traceback: plain(output.text) };
    if (output.kind !== "result") return { [output.kind]: plain(output.text) };
    const { data } = output;
    const picture = pictureOf(data);
    // An object that has no text of its own prints as <its.Class>, and then its rich form says more.
    const rich = data["text/markdown"] ?? data["text/latex"] ?? data["application/json"] ?? data["text/html"];
    const text =
      !picture && /^(<.*>)?$/.test(data["text/plain"] ?? "") ? (rich ?? data["text/plain"]) : data["text/plain"];
    return { result: plain(text ?? Object.keys(data).join(", ")), ...(picture && { image: picture.mime }) };
  };
  if (outputs.length <= maxOutputs) return outputs.map(described);
  const [first, last] = [outputs.slice(0, maxOutputs / 2), outputs.slice(-maxOutputs / 2)];
  return [...first.map(described), { cut: `${outputs.length - maxOutputs} outputs` }, ...last.map(described)];
}
