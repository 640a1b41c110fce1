/** Dates as people write them. Whether the day or the month comes first depends on the column. */

export type DateOrder = "day" | "month";

const spelt =
  /^(\d{1,4}|\p{L}{3,10})\.?(?:[-/. 年]|,? de |, )(\d{1,2}|\p{L}{3,10})\.?(?:[-/. 月]|,? de |, )(\d{1,4})日?(?:(?:T|,? )(\d{1,2}):(\d\d)(?::(\d\d(?:\.\d+)?))? ?([ap]m)? ?(Z|[-+]\d\d:?\d\d)?)?$/iu;

const monthNames = new Map(
  ["pt", "de", "fr", "es", "en"].flatMap((locale) =>
    (["long", "short"] as const).flatMap((month) => {
      const { format } = new Intl.DateTimeFormat(locale, { month });
      const nameOf = (index: number) => format(new Date(2000, index)).toLowerCase().replace(".", "");
      return Array.from({ length: 12 }, (_, index) => [nameOf(index), index + 1] as const);
    }),
  ),
);

/** Milliseconds since 1970, or NaN if the text is no date in that order. A time without a zone counts as UTC. */
export function parseDate(text: string, order: DateOrder): number {
  const [, a = "", b = "", c, ...time] = (text.length <= 60 && spelt.exec(text)) || [];
  if (!c) return Number.NaN;
  const isName = (part: string) => !/\d/.test(part);
  const dayFirst = isName(b) || (order === "day" && !isName(a));
  const [year, month, day] = /^\d{4}$/.test(a) ? [a, b, c] : dayFirst ? [c, b, a] : [c, a, b];
  if (year.length % 2 === 1) return Number.NaN;
  // As in spreadsheets, a year of two digits lies between 1930 and 2029.
  const fullYear = Number(year) + (year.length === 4 ? 0 : Number(year) < 30 ? 2000 : 1900);
  const monthIndex = (monthNames.get(month.toLowerCase()) ?? Number(month)) - 1;
  const date = new Date(Date.UTC(fullYear, monthIndex, Number(day)));
  return date.getUTCMonth() === monthIndex ? date.getTime() + timeOfDay(time) : Number.NaN;
}

function timeOfDay([hour = "0", minute = "0", second = "0", half, zone = ""]: (string | undefined)[]): number {
  const hours = half ? (Number(hour) % 12) + (/p/i.test(half) ? 12 : 0) : Number(hour);
  const [, sign = "", zoneHours = "0", zoneMinutes = "0"] = /([-+])(\d\d):?(\d\d)/.exec(zone) ?? [];
  const offset = Number(`${sign}1`) * (Number(zoneHours) * 60 + Number(zoneMinutes));
  return ((hours * 60 + Number(minute) - offset) * 60 + Number(second)) * 1000;
}

export const isDate = (text: string) =>
  !Number.isNaN(parseDate(text, "day")) || !Number.isNaN(parseDate(text, "month"));

/** The order in which more of the texts are dates. If that does not decide, `guessed` says that it would matter. */
export function dateOrderOf(texts: Iterable<string>): { order: DateOrder; guessed: boolean } {
  let lead = 0;
  let twoWays: string | undefined;
  for (const text of texts) {
    const [day, month] = [parseDate(text, "day"), parseDate(text, "month")];
    lead += Number(Number.isNaN(month)) - Number(Number.isNaN(day));
    if (Math.abs(day - month) > 0) twoWays = text;
  }
  if (lead !== 0 || !twoWays) return { order: lead < 0 ? "month" : "day", guessed: false };
  // Those who put the month first write no dots.
  if (/^\d+\./.test(twoWays)) return { order: "day", guessed: false };
  const parts = new Intl.DateTimeFormat().formatToParts().map(({ type }) => type);
  return { order: parts.indexOf("day") < parts.indexOf("month") ? "day" : "month", guessed: true };
}
