import type { DeclaredKernel, KernelChoice } from "../../api/wire";
import { t } from "../../ui/i18n";
import { isObject } from "../kit/operations";
import { blankNotebook } from "./blank";
import { type Cell, type CellType, createCell, readCell, writeCell } from "./cell";
import { type Container, join, parse, print, type Style, split, styleOf, withMember } from "./json";

/** An `.ipynb` file as it was read. It writes any list of cells into the rest of its own text. */
export class NotebookFile {
  readonly cells: readonly Cell[];
  /** What its metadata says of its kernel. */
  readonly declared: DeclaredKernel;
  private readonly bom: string;
  private readonly style: Style;
  private readonly root: Container;
  private readonly list: Container;
  private readonly hasIds: boolean;

  constructor(private readonly text: string) {
    this.bom = text.startsWith("\uFEFF") ? "\uFEFF" : "";
    // An empty file, as `touch` makes one, is a new notebook.
    const json = text.trim() ? text.slice(this.bom.length) : blankNotebook;
    const notebook = parseNotebook(json);
    this.style = styleOf(json);
    this.root = split(json, this.style, 0);
    this.list = split(this.cellsMember?.value ?? "[]", this.style, 1);
    this.hasIds = Number(notebook.nbformat_minor) >= 5;
    this.declared = declaredIn(notebook.metadata);
    const ids = new Set<string | undefined>();
    this.cells = this.list.members.map((member, index) => {
      const cell = readCell(member, notebook.cells[index], index);
      // A merge can leave an id twice; the later cell then goes by its number.
      if (ids.has(cell.id)) return { ...cell, id: undefined };
      ids.add(cell.id);
      return cell;
    });
  }

  /** Of the code cells, such as "python". */
  get language(): string {
    return this.declared.language ?? "python";
  }

  /** The same notebook, with metadata that names a kernel, and that no longer describes another language. */
  withKernel({ name, language, kernelName = "python3" }: KernelChoice): NotebookFile {
    const old = this.root.members.findLast((member) => member.name === "metadata")?.value ?? "";
    const kernelspec = print({ display_name: name, language, name: kernelName }, this.style, 2);
    const metadata = withMember(split(old.startsWith("{") ? old : "{}", this.style, 1), "kernelspec", kernelspec);
    const keepsLanguage = this.language.toLowerCase() === language;
    const members = metadata.members.filter((member) => keepsLanguage || member.name !== "language_info");
    return new NotebookFile(this.bom + join(withMember(this.root, "metadata", join({ ...metadata, members }))));
  }

  newCell(type: CellType, source: string): Cell {
    return { ...createCell(this.list, this.style, this.hasIds), type, source };
  }

  /** A cell of another version of the notebook, with an id if this version's format has them, and else without. */
  adopt(cell: Cell, id = cell.id): Cell {
    const wanted = this.hasIds ? (id ?? this.newCell("code", "").id) : undefined;
    if (wanted === cell.stored.json.id) return cell;
    const object = split(cell.stored.member.value, this.style, 2);
    const adopted = wanted
      ? withMember(object, "id", JSON.stringify(wanted))
      : { ...object, members: object.members.filter(({ name }) => name !== "id") };
    return { ...cell, id: wanted, stored: { ...cell.stored, member: { ...cell.stored.member, value: join(adopted) } } };
  }

  /** All but the cells, as the file has it. */
  get metadataText(): string {
    return this.root.members.flatMap(({ name, value }) => (name === "cells" ? [] : value.replace(/\s/g, ""))).join();
  }

  serialize(cells: readonly Cell[]): string {
    if (cells === this.cells) return this.text;
    const value = join({ ...this.list, members: cells.map((cell) => writeCell(cell, this.style)) });
    return this.bom + join(withMember(this.root, "cells", value));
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
    throw new Error(t.notebook.notJson((error as Error).message));
  }
  if (!isObject(notebook) || typeof notebook.nbformat !== "number") throw new Error(t.notebook.notNotebook);
  const { nbformat, cells } = notebook;
  if (nbformat !== 4) throw new Error(nbformat < 4 ? t.notebook.oldFormat(nbformat) : t.notebook.newFormat(nbformat));
  if (!Array.isArray(cells)) throw new Error(t.notebook.notNotebook);
  return { ...notebook, cells };
}

function declaredIn(metadata: unknown): DeclaredKernel {
  const { language_info: info, kernelspec: kernel } = isObject(metadata) ? metadata : {};
  const text = (object: unknown, field: string) =>
    isObject(object) && typeof object[field] === "string" ? object[field] || undefined : undefined;
  return { language: text(kernel, "language") ?? text(info, "name"), kernelName: text(kernel, "name") };
}
