/** Case and accents do not count. */
const fold = (text: string) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

interface Findable {
  label: string;
  words?: string;
}

/** How well an entry matches, from 0 for best. It is `Infinity` unless the entry has every word of the query. */
export function distance(query: string, { label, words = "" }: Findable): number {
  const [wanted, name] = [fold(query), fold(label).replace(query.startsWith("/") ? /^$/ : /^\//, "")];
  if (name === wanted) return 0;
  const parts = wanted.split(/\s+/);
  const nameWords = name.split(/[^\p{L}\p{N}]+/u);
  if (name.startsWith(wanted) || parts.every((part) => nameWords.some((word) => word.startsWith(part)))) return 1;
  if (parts.every((part) => name.includes(part))) return 2;
  const all = `${name} ${fold(words)}`;
  return parts.every((part) => all.includes(part)) ? 3 : Number.POSITIVE_INFINITY;
}

/** The entries that match, the best first. Equally good ones keep their order. */
export function matching<T extends Findable>(query: string, entries: T[]): T[] {
  if (!query) return entries;
  return entries
    .map((entry) => ({ entry, distance: distance(query, entry) }))
    .filter((match) => Number.isFinite(match.distance))
    .sort((a, b) => a.distance - b.distance)
    .map(({ entry }) => entry);
}
