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

/** The time of day for today, the day for this year, and otherwise the month. */
export function formatTime(time: number): string {
  if (isToday(time)) return clock.format(time);
  return (new Date(time).getFullYear() === new Date().getFullYear() ? day : month).format(time);
}

/** Such as "12 kB". */
export function formatBytes(bytes: number): string {
  const [unit, size] = bytes < 1e3 ? ["byte", 1] : bytes < 1e6 ? ["kilobyte", 1e3] : ["megabyte", 1e6];
  const unitDisplay = unit === "byte" ? "long" : "short";
  return new Intl.NumberFormat(language, { style: "unit", unit, unitDisplay, maximumFractionDigits: 1 }).format(
    bytes / size,
  );
}
