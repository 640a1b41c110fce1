/** Whether a cell differs between two versions, and how that is shown. */

import { translateFormulaToR1C1 } from "@borgar/fx/xlsx";
import { excerpt } from "../../kit/excerpt";
import { cellName } from "../address";
import { formulaAt, sourceAt } from "../cell-details";
import type { Sheet } from "../sheet";
import { storedNumber } from "../worksheet";

/** A cell of one version, with the value that it shows. */
export interface Place {
  sheet: Sheet;
  row: number;
  column: number;
  value: string;
}

export function isEdited(was: Place, is: Place): boolean {
  if (!is.sheet.worksheet) return was.value !== is.value;
  const [old, next] = [formulaOf(was), formulaOf(is)];
  if (old !== next && !(old && next && isMoved(old, was, next, is))) return true;
  // A formula whose result a script has left out shows itself. That says nothing about its result.
  if (old === was.value || next === is.value) return false;
  if (was.value !== is.value) return true;
  return old === undefined && numberOf(was) !== numberOf(is) && sourceOf(was) !== sourceOf(is);
}

/** Both sides of an edit. In a workbook the formula or the exact number follows, where the values do not tell it all. */
export function editTexts(was: Place, is: Place, length: number): [string, string] {
  const hasFormula = formulaOf(was) ?? formulaOf(is);
  const needsSource = sourceOf(was) !== sourceOf(is) && (hasFormula || was.value === is.value);
  const text = (place: Place) => {
    const source = needsSource && sourceOf(place);
    return excerpt(source && source !== place.value ? `${place.value} (${source})` : place.value, length);
  };
  return [text(was), text(is)];
}

const formulaOf = ({ sheet, row, column }: Place) => formulaAt(sheet, row, column);
const numberOf = ({ sheet, row, column }: Place) => storedNumber(sheet.worksheet, row, column);
const sourceOf = ({ sheet, row, column }: Place) => sourceAt(sheet, row, column);

/** A formula that has moved with its row or column is spelt differently, and means the same. */
function isMoved(old: string, was: Place, next: string, is: Place): boolean {
  const relative = (formula: string, { row, column }: Place) => translateFormulaToR1C1(formula, cellName(row, column));
  return (was.row !== is.row || was.column !== is.column) && relative(old, was) === relative(next, is);
}
