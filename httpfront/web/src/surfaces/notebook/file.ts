import { isObject } from "../../editing/operations";
import { type Cell, type CellType, createCell, readCell, writeCell } from "./cell";
import { type Container, join, parse, type Style, split, styleOf } from "./json";
import { t } from "./words";

/** An `.ipynb` file as it was read. It writes any list of cells into the rest of its own text. */
export class NotebookFile {
  readonly cells: readonly Cell[];
  /** Of the code cells, such as "python". */
  readonly language: string;
  private readonly bom: string;
  private readonly style: Style;
  private readonly root: Container;
  private readonly list: Container;
  private readonly hasIds: boolean;

  constructor(private readonly text: string) {
    this.bom = text.startsWith("\uFEFF") ? "\uFEFF" : "";
    const json = text.slice(this.bom.length);
    const notebook = parseNotebook(json);
    this.style = styleOf(json);
    this.root = split(json, this.style, 0);
    this.list = split(this.cellsMember?.value ?? "[]", this.style, 1);
    this.hasIds = Number(notebook.nbformat_minor) >= 5;
    this.language = languageOf(notebook.metadata);
    const ids = new Set<string | undefined>();
    this.cells = this.list.members.map((member, index) => {
      const cell = readCell(member, notebook.cells[index], index);
      // A merge can leave an id twice; the later cell then goes by its number.
      if (ids.has(cell.id)) return { ...cell, id: undefined };
      ids.add(cell.id);
      return cell;
    });
  }

  newCell(type: CellType, source: string): Cell {
    return { ...createCell(this.list, this.style, this.hasIds), type, source };
  }

  serialize(cells: readonly Cell[]): string {
    if (cells === this.cells) return this.text;
    const value = join({ ...this.list, members: cells.map((cell) => writeCell(cell, this.style)) });
    const members = this.root.members.map((member) => (member === this.cellsMember ? { ...member, value } : member));
    return this.bom + join({ ...this.root, members });
  }

  /** Of a repeated key, JSON readers take the last. */
  private get cellsMember() {
    return this.root.members.findLast(({ name }) => name === "cells");
  }
}

function parseNotebook(json: string): Record<string, unknown> & { cells: unknown[] } {
  let notebook: unknown;
  try {
    notebook = parse(json);
  } catch (error) {
    throw new Error(t.notJson((error as Error).message));
  }
  if (!isObject(notebook) || typeof notebook.nbformat !== "number") throw new Error(t.notNotebook);
  const { nbformat, cells } = notebook;
  if (nbformat !== 4) throw new Error(nbformat < 4 ? t.oldFormat(nbformat) : t.newFormat(nbformat));
  if (!Array.isArray(cells)) throw new Error(t.notNotebook);
  return { ...notebook, cells };
}

function languageOf(metadata: unknown): string {
  const { language_info: info, kernelspec: kernel } = isObject(metadata) ? metadata : {};
  const names = [isObject(info) && info.name, isObject(kernel) && kernel.language];
  return names.find((name) => typeof name === "string") ?? "python";
}
