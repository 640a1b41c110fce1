/** Cuts a workbook's XML down before it is parsed. The parser makes room for every cell that a sheet spans. */

import { parseCellRef } from "hucre";
import type { Parts } from "./archive";
import { limits, Unreadable } from "./failure";

// Some writers put a namespace's prefix before each tag.
const sheetRoot = /<(\w+:)?worksheet[\s>]/;
const stringsRoot = /<(\w+:)?sst[\s>]/;
const blankCell = /<(?:\w+:)?c r="[^<>]*\/>/g;
const cellAddress = /<(?:\w+:)?c\s(?:[^<>]*?\s)?r=["']([A-Z]+\d+)/g;
const stringIndex = /\st="s"[^<>]*><(?:\w+:)?v>(\d+)/g;

const hasRoot = (xml: string, root: RegExp) => root.test(xml.slice(0, 1000));

const mapParts = (parts: Parts, change: (xml: string, name: string) => string): Parts =>
  new Map([...parts].map(([name, xml]) => [name, change(xml, name)]));

/** Leaves out the cells that hold only formatting, which may reach the last row or column, and refuses what is still too large. */
export function bounded(parts: Parts): Parts {
  let cells = 0;
  return mapParts(parts, (xml, name) => {
    // The parser fails on a sheet that is only a chart, unless that is called a worksheet. It then has no cells.
    if (name.endsWith(".rels")) return xml.replace(/\/(chart|dialog|xlMacro)sheet"/g, '/worksheet"');
    if (!hasRoot(xml, sheetRoot)) return xml;
    const filled = xml.replace(blankCell, "");
    cells += spannedCells(filled);
    if (cells > limits.cells) throw new Unreadable("tooManyCells");
    return filled;
  });
}

function spannedCells(xml: string): number {
  let [height, width] = [0, 0];
  for (const [, address = ""] of xml.matchAll(cellAddress)) {
    const { row, col } = parseCellRef(address);
    height = Math.max(height, row + 1);
    width = Math.max(width, col + 1);
  }
  return height * width;
}

/** Keeps the first rows of each sheet, and the shared strings that they need. */
export function firstRows(parts: Parts, count: number): Parts {
  let strings = 0;
  const sheets = mapParts(parts, (xml) => {
    if (!hasRoot(xml, sheetRoot)) return xml;
    const kept = firstChildren(xml, "sheetData", "row", count);
    for (const [, index] of kept.matchAll(stringIndex)) strings = Math.max(strings, Number(index) + 1);
    return kept;
  });
  return mapParts(sheets, (xml) => (hasRoot(xml, stringsRoot) ? firstChildren(xml, "sst", "si", strings + 1) : xml));
}

function firstChildren(xml: string, parent: string, child: string, count: number): string {
  let seen = 0;
  for (const { 0: endTag, 1: prefix = "", index } of xml.matchAll(new RegExp(`</(\\w+:)?${child}>`, "g"))) {
    if (++seen === count)
      return xml.slice(0, index + endTag.length) + xml.slice(xml.lastIndexOf(`</${prefix}${parent}>`));
  }
  return xml;
}
