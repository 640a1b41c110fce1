/** Numbers as people write them. Which mark is the decimal one depends on the column. */

export type DecimalMark = "." | ",";

const plain: Record<DecimalMark, RegExp> = { ".": /^-?\d+(\.\d+)?$/, ",": /^-?\d+$/ };
/** The sign, the digits with their marks and the exponent, among units such as "€", "%" or "EUR". */
const spelt =
  /^(?:[A-Z]{0,2}\p{Sc}|[A-Z]{3} )?\s?([-+−(]?)\s?\p{Sc}?\s?([\d.,](?:[\d.,'’\s]*\d)?\.?)(e[-+]?\d+|E[-+]?\d+)?\s?(?:[%\p{Sc}]| [A-Z]{3})?([-)]?)$/u;
/** Thousands come in threes, or in India in twos before the last three. */
const digitsBy: Record<DecimalMark, RegExp> = {
  ".": /^(\d*|[1-9]\d{0,2}([,'’\s]\d{2,3})*[,'’\s]\d{3})(\.\d*)?$/,
  ",": /^(\d*|[1-9]\d{0,2}([.'’\s]\d{3})+)(,\d+)?$/,
};

/** NaN if the text is no number with that decimal mark. */
export function parseNumber(text: string, mark: DecimalMark): number {
  if (plain[mark].test(text)) return Number(text);
  const [, sign = "", digits, exponent = "", closing = ""] = (text.length <= 60 && spelt.exec(text)) || [];
  if (!digits || !digitsBy[mark].test(digits) || (sign === "(") !== (closing === ")")) return Number.NaN;
  const [whole = "", fraction = ""] = digits.split(mark);
  const size = Number(`${whole.replace(/\D/g, "")}.${fraction}${exponent}`);
  return /[-−(]/.test(sign + closing) ? -size : size;
}

export const isNumber = (text: string) =>
  !Number.isNaN(parseNumber(text, ".")) || !Number.isNaN(parseNumber(text, ","));

/** The mark with which more of the texts are numbers. Undefined if that does not decide, as for 1,000 alone. */
export function decimalMarkOf(texts: Iterable<string>): DecimalMark | undefined {
  let lead = 0;
  for (const text of texts)
    lead += Number(Number.isNaN(parseNumber(text, ","))) - Number(Number.isNaN(parseNumber(text, ".")));
  return lead === 0 ? undefined : lead > 0 ? "." : ",";
}
