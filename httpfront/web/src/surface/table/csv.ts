/** The syntax of delimited text. A field is a cell as the file spells it; a value is what it means. */

import { t } from "../../ui/i18n";
import { quoteField } from "./quote-field";

/** A tie goes to the earlier one. A comma is likelier than a tab or semicolon to be part of a value, as in 1,50. */
export const separators = ["\t", ";", ",", "|"] as const;
export type Separator = (typeof separators)[number];

export interface Dialect {
  readonly separator: Separator;
  /** False for tab-separated text whose quotes are ordinary characters. */
  readonly quotes: boolean;
}

/** One record, which quoted line breaks may spread over several lines. */
export interface Line {
  raw: string;
  /** Empty only at the end of the text. */
  end: string;
  width: number;
}

export class OpenQuoteError extends Error {}

const [quote, space, cr, lf] = [34, 32, 13, 10];

export function* scanLines(text: string, dialect: Dialect): Generator<Line> {
  for (let start = 0; start < text.length; ) {
    let stop = fieldEnd(text, start, dialect);
    let width = 1;
    for (; text[stop] === dialect.separator; width++) stop = fieldEnd(text, stop + 1, dialect);
    const end = text.startsWith("\r\n", stop) ? "\r\n" : text.charAt(stop);
    yield { raw: text.slice(start, stop), end, width };
    start = stop + end.length;
  }
}

export function splitFields(raw: string, dialect: Dialect, limit = Number.POSITIVE_INFINITY): string[] {
  const fields = [];
  for (let start = 0; start <= raw.length && fields.length < limit; ) {
    const stop = fieldEnd(raw, start, dialect);
    fields.push(raw.slice(start, stop));
    start = stop + 1;
  }
  return fields;
}

function fieldEnd(text: string, start: number, dialect: Dialect): number {
  const separator = dialect.separator.charCodeAt(0);
  const opening = openingQuote(text, start, dialect);
  const quoted = opening >= 0;
  const closed = quoted ? closingQuote(text, opening) + 1 : start;
  let stop = closed;
  for (; stop < text.length; stop++) {
    const code = text.charCodeAt(stop);
    if (code === separator || code === lf || code === cr) break;
  }
  // Text after the closing quote, as in `"Al" Smith`, is harmless unless the quote has swallowed other rows.
  if (quoted && (closed === 0 || (stop > closed && /[\r\n]/.test(text.slice(start, closed))))) {
    throw new OpenQuoteError(t.table.openQuote(text.slice(0, start).split(/\r\n?|\n/).length));
  }
  return stop;
}

/** -1 if the field is bare. Files typed by hand put a space between the separator and the quote. */
function openingQuote(text: string, start: number, { quotes, separator }: Dialect): number {
  let at = start;
  while (separator !== "\t" && text.charCodeAt(at) === space) at++;
  return quotes && text.charCodeAt(at) === quote ? at : -1;
}

function closingQuote(text: string, opening: number): number {
  let at = text.indexOf('"', opening + 1);
  while (at >= 0 && text.charCodeAt(at + 1) === quote) at = text.indexOf('"', at + 2);
  return at;
}

export function isQuoted(field: string, dialect: Dialect): boolean {
  const opening = openingQuote(field, 0, dialect);
  return opening >= 0 && closingQuote(field, opening) === field.length - 1;
}

export function decodeField(field: string, dialect: Dialect): string {
  return isQuoted(field, dialect) ? field.slice(field.indexOf('"') + 1, -1).replaceAll('""', '"') : field;
}

export function encodeField(value: string, dialect: Dialect, alwaysQuote = false): string {
  const breaksOut = value.includes(dialect.separator) || /[\r\n]/.test(value);
  if (!dialect.quotes) {
    if (breaksOut) throw new Error(t.table.unquotable);
    return value;
  }
  // Many readers of tab-separated text know no quoting, so a quote that can stay bare does.
  const hasQuote = dialect.separator === "\t" ? value.startsWith('"') : value.includes('"');
  return alwaysQuote || breaksOut || hasQuote ? quoteField(value) : value;
}

/** Spreadsheets quote tab-separated cells; databases and scripts do not, and leave quotes unbalanced. */
export function dialectOf(text: string, separator: Separator): Dialect {
  const dialect = { separator, quotes: true };
  if (separator !== "\t") return dialect;
  try {
    for (const _ of scanLines(text, dialect));
    return dialect;
  } catch {
    return { separator, quotes: false };
  }
}
