/**
 * Cells as spreadsheets exchange them. The grid's own clipboard code asks for a permission, replaces a link's text
 * with its target and splits rows wrongly after an emoji.
 */

import { decodeField, dialectOf, encodeField, scanLines, splitFields } from "./csv";

export function parseClipboard(text: string): string[][] {
  const dialect = dialectOf(text, "\t");
  return [...scanLines(text, dialect)].map(({ raw }) =>
    splitFields(raw, dialect).map((field) => decodeField(field, dialect)),
  );
}

export function clipboardText(lines: string[][]): string {
  const encode = (value: string) => encodeField(value, { separator: "\t", quotes: true });
  const rows = lines.map((values) => values.map(encode).join("\t"));
  // An empty last row exists only through its line end.
  return rows.join("\n") + (rows.at(-1) === "" ? "\n" : "");
}

/** Marks each cell as text for Excel, LibreOffice and Google Sheets, which would retype 007 and run =SUM(A1). */
export function clipboardHtml(lines: string[][]): string {
  const escaped = (text: string) => text.replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);
  const cell = (value: string) =>
    `<td style="mso-number-format:'\\@';white-space:pre-wrap" sdnum="1033;0;@" data-sheets-value="${escaped(JSON.stringify({ 1: 2, 2: value }))}">${escaped(value).replace(/\r?\n/g, '<br style="mso-data-placement:same-cell">')}</td>`;
  return `<table>${lines.map((values) => `<tr>${values.map(cell).join("")}</tr>`).join("")}</table>`;
}
