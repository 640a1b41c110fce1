/** What the Changes surface shows: a turn, that turn with all later ones, its whole session, or all that is uncommitted. */
export interface ChangesAddress {
  session: string;
  /** Empty for what is uncommitted. */
  turn: string;
  extent: "turn" | "onward" | "session" | "uncommitted";
}

export function formatChangesAddress({ session, turn, extent }: ChangesAddress): string {
  const rest = extent === "uncommitted" ? extent : extent === "turn" ? turn : `${turn}/${extent}`;
  return `changes://${session}/${rest}`;
}

export function parseChangesAddress(address: string): ChangesAddress | undefined {
  const [, session, turn, extent = "turn"] =
    /^changes:\/\/([\w-]+)\/([\w-]+)(?:\/(session|onward))?$/.exec(address) ?? [];
  if (!session || !turn) return undefined;
  if (turn === "uncommitted") return { session, turn: "", extent: turn };
  return { session, turn, extent: extent as ChangesAddress["extent"] };
}
