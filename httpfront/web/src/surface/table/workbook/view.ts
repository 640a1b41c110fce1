/** A workbook as the bridge sees it. Each call goes on to the views of the sheets that its ids name. */

import type { DocumentPage, ReadRequest, SurfaceDocument, SurfaceSelection, SurfaceView } from "../../contract";
import { budgets, bytesOf, excerpt } from "../../kit/excerpt";
import type { TableAnchor } from "../anchors";
import type { Sheet } from "../sheet";
import type { Table } from "../table";
import { type Publish, readOnlyView } from "../view";
import { remarksOn } from "../worksheet";
import { indexOfSheet, locate } from "./sheets";
import type { Workbook } from "./workbook";

/** Notes and mentions are stored, so this is a format. */
export interface WorkbookAnchor extends TableAnchor {
  sheet: string;
}

export function workbookView(workbook: Workbook, document: SurfaceDocument, publish: Publish) {
  const views = new Map<Table, ReturnType<typeof readOnlyView>>();
  const viewAt = (index: number) => views.get(workbook.get().tables[index] as Table)?.view;
  const sheetIndex = ({ elements }: SurfaceSelection) => locate(workbook.sheets, elements[0]?.id ?? "")?.index ?? -1;
  const anchoredView = (anchor: unknown) => viewAt(indexOfSheet(workbook.sheets, (anchor as WorkbookAnchor).sheet));

  /** Only the sheet on screen has a selection that a message carries. */
  function followWorkbook(): void {
    const { tables, shown } = workbook.get();
    for (const table of new Set([...tables, ...views.keys()])) {
      const publishIfShown: Publish = (selection) => table === workbook.get().shown && publish(selection);
      if (!views.has(table)) views.set(table, readOnlyView(table, document, publishIfShown));
      if (!tables.includes(table)) views.delete(table);
    }
    if (shown) views.get(shown)?.publishSelection();
  }
  const unsubscribe = workbook.subscribe(followWorkbook);
  followWorkbook();

  /** The ids of each sheet, by its index, each as it was given and as the sheet spells it. */
  function bySheet(ids: string[]): Map<number, { given: string; id: string }[]> {
    const { sheets } = workbook;
    const located = ids.flatMap((given) => [locate(sheets, given) ?? []].flat().map((place) => ({ ...place, given })));
    return Map.groupBy(located, ({ index }) => index);
  }

  function read(request: ReadRequest): DocumentPage {
    const { sheets } = workbook;
    const unknown = request.ids?.find((id) => !locate(sheets, id));
    if (unknown) throw new Error(`${JSON.stringify(unknown)} names no sheet; ${listSheets(sheets)}`);
    const asked = request.ids ? [...bySheet(request.ids)] : [[0, undefined] as const];
    const page = { elements: [] as DocumentPage["elements"], total: 0, next: request.offset, notes: [] as string[] };
    for (const [index, places] of asked) {
      const [offset, limit] = [Math.max(0, page.next - page.total), request.offset + request.limit - page.next];
      const part = viewAt(index)?.read({ ...request, ids: places?.map(({ id }) => id), offset, limit });
      if (!part) continue;
      const fits = page.elements.length === 0 || bytesOf([...page.elements, ...part.elements]) <= budgets.page;
      if (page.next >= page.total && fits) {
        page.elements.push(...part.elements);
        page.next += (part.next ?? offset) - offset;
        page.notes.push(...remarksAbout(sheets[index], part.notes));
      }
      page.total += part.total;
    }
    return request.ids ? page : { ...page, notes: [...page.notes, listSheets(sheets)] };
  }

  return {
    prepare: (selection) => viewAt(sheetIndex(selection))?.prepare(selection) ?? selection,
    anchor(selection, urgent): WorkbookAnchor | undefined {
      const index = sheetIndex(selection);
      const [anchor, sheet] = [viewAt(index)?.anchor(selection, urgent), workbook.sheets[index]?.worksheet?.name];
      return anchor && sheet ? { ...anchor, sheet } : undefined;
    },
    relocate: (selection, anchor) => (anchor ? anchoredView(anchor)?.relocate(selection, anchor) : null) ?? null,
    findEdited: (selection, anchor) => (anchor ? anchoredView(anchor)?.findEdited(selection, anchor) : []) ?? [],
    markNotes(marks) {
      const places = marks.map(({ elementIds }) => bySheet(elementIds));
      for (const index of workbook.sheets.keys()) {
        const idsOf = (at: number) => places[at]?.get(index)?.map(({ id }) => id) ?? [];
        viewAt(index)?.markNotes(marks.map((mark, at) => ({ ...mark, elementIds: idsOf(at) })));
      }
    },
    read,
    focus(ids) {
      const found = [...bySheet(ids)].flatMap(([index, places]) => {
        const selected = viewAt(index)?.focus(places.map(({ id }) => id));
        return places.filter(({ id }) => selected?.includes(id)).map(({ given }) => ({ index, given }));
      });
      const table = found[0] && workbook.get().tables[found[0].index];
      if (table) workbook.show(table);
      return found.map(({ given }) => given);
    },
    unmount() {
      unsubscribe();
      for (const { view } of views.values()) view.unmount();
    },
  } satisfies SurfaceView;
}

function remarksAbout({ worksheet }: Partial<Sheet> = {}, remarks: string[] = []): string[] {
  if (!worksheet) return remarks;
  return [`sheet ${JSON.stringify(worksheet.name)}: ${[...remarks, ...remarksOn(worksheet)].join("; ")}`];
}

function listSheets(sheets: Sheet[]): string {
  const entries = sheets.map(
    ({ worksheet, rows, columns }) =>
      `${JSON.stringify(worksheet?.name)} (${rows.length} by ${columns.length}${worksheet?.isHidden ? ", hidden" : ""})`,
  );
  return `the sheets are ${excerpt(entries.join(", "), 4000)}; an id is "B2" on the first, "NAME!B2" on any, or "NAME!" for a whole sheet`;
}
