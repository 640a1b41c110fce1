/** Compares two versions of a workbook sheet by sheet, each as a table. */

import { t } from "../../../ui/i18n";
import type { Comparison, Difference } from "../../contract";
import { idPrefix } from "../address";
import { compareVersions } from "../compare/comparison";
import { type BookSheet, indexOfSheet, locate } from "./sheets";
import type { WorkbookAnchor } from "./view";

interface Pair {
  before?: BookSheet;
  after?: BookSheet;
}

/** The id of a sheet's coming, going or new name. Like a cell's, it follows the pair's number and a "!". */
const sheetId = "sheet";

/** A side has no sheets if the file did not exist. */
export function compareWorkbooks(before: BookSheet[], after: BookSheet[]): Comparison {
  const hasSeveral = before.length > 1 || after.length > 1;
  const hasBoth = before.length > 0 && after.length > 0;
  const parts = pairSheets(before, after).map((pair, at) => {
    const [prefix, sheet] = [`${at}!`, (pair.after ?? pair.before) as BookSheet];
    const empty = { ...sheet, rows: [], columns: [] };
    const cells = compareVersions(pair.before ?? empty, pair.after ?? empty, prefix);
    const change = hasBoth ? describeSheet(pair) : undefined;
    const named = (text: string) => (hasSeveral ? `${sheet.worksheet.name}: ${text}` : text);
    const elementIds = (ids: string[]) => ids.map((id) => idPrefix(sheet) + id);
    const differences = (ids: string[]) => ids.map((id) => prefix + id);
    return { ...pair, prefix, cells, change, named, elementIds, differences };
  });
  const differences = parts.flatMap((part) =>
    part.differences([...(part.change ? [sheetId] : []), ...part.cells.differences]),
  );
  const summaries = parts.flatMap(
    ({ cells, named, change }) => change?.text ?? (cells.summary ? named(cells.summary) : []),
  );

  return {
    summary: differences.length > 0 ? summaries.join(" · ") || undefined : t.workbook.sameCells,
    differences,
    describe(id) {
      const [at, local = ""] = id.split("!");
      const part = parts[Number(at)] as (typeof parts)[number];
      if (local === sheetId && part.change) return part.change;
      const difference = part.cells.describe(local);
      return { ...difference, text: part.named(difference.text), elementIds: part.elementIds(difference.elementIds) };
    },
    sections: (only) =>
      parts.flatMap(({ prefix, cells, change, named, differences }) => {
        const wanted = only?.flatMap((id) => (id.startsWith(prefix) ? id.slice(prefix.length) : []));
        const own =
          change && (wanted?.includes(sheetId) ?? true)
            ? [{ title: change.text, differences: differences([sheetId]) }]
            : [];
        const rest = cells.sections(wanted).map((section) => ({
          ...section,
          title: section.title && named(section.title),
          differences: differences(section.differences),
        }));
        return [...own, ...rest];
      }),
    follow(elementIds, anchor) {
      const name = (anchor as WorkbookAnchor | undefined)?.sheet;
      const sheet =
        before[name === undefined ? (locate(before, elementIds[0] ?? "")?.index ?? -1) : indexOfSheet(before, name)];
      const part = parts.find((each) => sheet && each.before === sheet);
      if (!part) return { elementIds: [], differences: [] };
      const found = part.cells.follow(elementIds, anchor);
      return { elementIds: part.elementIds(found.elementIds), differences: part.differences(found.differences) };
    },
  };
}

/** Sheets are paired by name. One that has gone was renamed if a new one with the same first row has its place. */
function pairSheets(before: BookSheet[], after: BookSheet[]): Pair[] {
  const isGone = ({ worksheet }: BookSheet) => indexOfSheet(after, worksheet.name) < 0;
  const pairs = after.map((sheet, at) => {
    const inPlace = before[at];
    const renamed = inPlace && isGone(inPlace) && inPlace.rows[0]?.raw === sheet.rows[0]?.raw ? inPlace : undefined;
    return { before: before[indexOfSheet(before, sheet.worksheet.name)] ?? renamed, after: sheet };
  });
  const paired = new Set(pairs.map((pair) => pair.before));
  return [...pairs, ...before.flatMap((sheet) => (paired.has(sheet) ? [] : { before: sheet }))];
}

function describeSheet({ before, after }: Pair): Difference | undefined {
  const [was, is] = [before?.worksheet.name, after?.worksheet.name];
  if (was === is) return undefined;
  const text =
    was && is
      ? t.workbook.renamed(was, is)
      : t.workbook.sheet(was ?? is ?? "", t.compare.kinds[is ? "added" : "removed"]);
  return { text, elementIds: [] };
}
