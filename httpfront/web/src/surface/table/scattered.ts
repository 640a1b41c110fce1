/** A sort or a filter can scatter a selection over too many ranges to list. It then has one id for all its cells. */

import type { ReadValues, SurfaceSelection } from "../contract";
import { hashText } from "../kit/anchor";
import { idPrefix, rangeName } from "./address";
import { type Anchors, isScattered, type TableAnchor } from "./anchors";
import type { Range } from "./range";
import type { Table } from "./table";

export const isScatteredId = (id: string): boolean => /\d+ ranges from [A-Z]+\d/.test(id);

/** Knows the cells of such ids, also after they have moved, and in another page than the one that gave the id out. */
export class ScatteredIds {
  private readonly known = new Map<string, TableAnchor>();

  constructor(
    private readonly table: Table,
    private readonly anchors: Anchors,
    private readonly seen: ReadValues,
  ) {}

  /** The id of a selection that the user has just made. Undefined if it is not scattered. */
  create(ranges: Range[]): string | undefined {
    const id = this.idOf(ranges);
    if (id) this.known.delete(id);
    return id;
  }

  /** The id of a selection whose cells are at `ranges` by now. It keeps the one that it had, which the model may hold. */
  keep({ elements }: SurfaceSelection, ranges: Range[]): string | undefined {
    if (!isScattered(ranges)) return undefined;
    const id = elements.find((row) => isScatteredId(row.id))?.id ?? this.idOf(ranges);
    if (id) this.record(id, ranges);
    return id;
  }

  record(id: string, ranges: Range[]): void {
    const anchor = this.anchors.anchor(this.table.get().sheet, ranges);
    this.known.set(id, anchor);
    this.seen.remember(id, JSON.stringify(anchor));
  }

  /** Undefined if the id is not known, or if not all its cells can be told for certain. */
  find(id: string): Range[] | undefined {
    const selected = this.table.pickedRanges;
    if (!this.known.has(id) && id === this.idOf(selected)) return selected;
    const anchor: TableAnchor | null = this.known.get(id) ?? JSON.parse(this.seen.recall(id) ?? "null");
    const found = anchor && this.anchors.findEdited(this.table.get().sheet, anchor);
    return found?.isSure && found.ranges.length > 0 ? found.ranges : undefined;
  }

  private idOf(ranges: Range[]): string | undefined {
    if (!ranges[0] || !isScattered(ranges)) return undefined;
    const hash = (hashText(ranges.map(rangeName).join()) >>> 0).toString(36);
    return `${idPrefix(this.table.get().sheet)}${ranges.length} ranges from ${rangeName(ranges[0])} (${hash})`;
  }
}
