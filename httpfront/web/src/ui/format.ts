import { language } from "./i18n";

const compact = new Intl.NumberFormat(language, { notation: "compact", maximumFractionDigits: 1 });
const dollars = { style: "currency", currency: "USD", currencyDisplay: "narrowSymbol" } as const;
const cents = new Intl.NumberFormat(language, dollars);
const fractions = new Intl.NumberFormat(language, { ...dollars, maximumSignificantDigits: 2 });
const clock = new Intl.DateTimeFormat(language, { timeStyle: "short" });
const day = new Intl.DateTimeFormat(language, { month: "short", day: "numeric" });
const dayAndClock = new Intl.DateTimeFormat(language, { dateStyle: "medium", timeStyle: "short" });
const month = new Intl.DateTimeFormat(language, { month: "short", year: "numeric" });

export const formatCount = compact.format;

export const formatCost = (cost: number) => (cost < 0.01 ? fractions : cents).format(cost);

export function formatUsage(tokens: number, cost: number): string {
  const count = `${formatCount(tokens)} tokens`;
  return cost > 0 ? `${count} · ${formatCost(cost)}` : count;
}

/** The time of day, with the date unless that is today. */
export function formatMoment(time: number): string {
  return (isToday(time) ? clock : dayAndClock).format(time);
}

const isToday = (time: number) => new Date(time).toDateString() === new Date().toDateString();

/** In January, December is not long ago. */
const recent = 90 * 86_400_000;

/** The time of day for today, the day for this year or the last months, and otherwise the month. */
export function formatTime(time: number): string {
  if (isToday(time)) return clock.format(time);
  const isThisYear = new Date(time).getFullYear() === new Date().getFullYear();
  return (isThisYear || Math.abs(Date.now() - time) < recent ? day : month).format(time);
}

/** The last of some units, which ascend, that an amount has a whole one of. Failing that, the first. */
function largestUnit<Unit extends string>(amount: number, sizes: Record<Unit, number>): [Unit, number] {
  const units = Object.entries(sizes) as [Unit, number][];
  return units.reduce((chosen, unit) => (amount >= unit[1] ? unit : chosen));
}

const timeUnits = { second: 1000, minute: 60_000, hour: 3_600_000, day: 86_400_000 };

/** Such as "2.5 min". */
export function formatDuration(milliseconds: number): string {
  const [unit, size] = largestUnit(milliseconds, timeUnits);
  return new Intl.NumberFormat(language, { style: "unit", unit, maximumFractionDigits: 1 }).format(milliseconds / size);
}

/** Such as "3 days ago". */
export function formatAge(time: number): string {
  const age = Math.max(Date.now() - time, 0);
  const [unit, size] = largestUnit(age, timeUnits);
  return new Intl.RelativeTimeFormat(language, { numeric: "auto" }).format(-Math.floor(age / size), unit);
}

/** Such as "12 kB". */
export function formatBytes(bytes: number): string {
  const [unit, size] = largestUnit(bytes, { byte: 1, kilobyte: 1e3, megabyte: 1e6, gigabyte: 1e9 });
  const unitDisplay = unit === "byte" ? "long" : "short";
  return new Intl.NumberFormat(language, { style: "unit", unit, unitDisplay, maximumFractionDigits: 1 }).format(
    bytes / size,
  );
}
