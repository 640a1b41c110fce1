import { translateFormulaToA1, translateFormulaToR1C1 } from "@borgar/fx/xlsx";
import { type Cell, cellRef } from "hucre";

/** The file marks newer functions and their parameters with prefixes that Excel does not show. */
const withoutPrefixes = (formula: string) => formula.replace(/("[^"]*")|_xl(?:fn|ws|pm)\./g, "$1");

/**
 * Gives each cell's formula as Excel shows it. A formula that was filled down is stored only in its first cell, so the
 * cells of a sheet must be given in order.
 */
export function formulaReader(): (cell: Cell, row: number, column: number) => string | undefined {
  const shared = new Map<number | undefined, string>();
  return ({ formula, formulaType, formulaSharedIndex }, row, column) => {
    if (formula === undefined) return undefined;
    if (formula === "") {
      const relative = shared.get(formulaSharedIndex);
      return relative && translateFormulaToA1(relative, cellRef(row, column));
    }
    const shown = `=${withoutPrefixes(formula)}`;
    if (formulaType === "shared") shared.set(formulaSharedIndex, translateFormulaToR1C1(shown, cellRef(row, column)));
    return shown;
  };
}
