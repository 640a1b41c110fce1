import { language } from "../i18n";

const compact = new Intl.NumberFormat(language, { notation: "compact", maximumFractionDigits: 1 });
const dollars = { style: "currency", currency: "USD", currencyDisplay: "narrowSymbol" } as const;
const cents = new Intl.NumberFormat(language, dollars);
const fractions = new Intl.NumberFormat(language, { ...dollars, maximumSignificantDigits: 2 });
const clock = new Intl.DateTimeFormat(language, { timeStyle: "short" });
const day = new Intl.DateTimeFormat(language, { month: "short", day: "numeric" });
const month = new Intl.DateTimeFormat(language, { month: "short", year: "numeric" });

export const formatCount = compact.format;

export function formatUsage(tokens: number, cost: number): string {
  const count = `${formatCount(tokens)} tokens`;
  return cost > 0 ? `${count} · ${(cost < 0.01 ? fractions : cents).format(cost)}` : count;
}

/** As exact as its age calls for. */
export function formatTime(time: number): string {
  const [then, now] = [new Date(time), new Date()];
  if (then.toDateString() === now.toDateString()) return clock.format(then);
  return (then.getFullYear() === now.getFullYear() ? day : month).format(then);
}
