/** What the Changes surface shows: a turn, or the whole session that it is in. */
export interface ChangesAddress {
  session: string;
  turn: string;
  whole: boolean;
}

export const formatChangesAddress = ({ session, turn, whole }: ChangesAddress): string =>
  `changes://${session}/${turn}${whole ? "/session" : ""}`;

export function parseChangesAddress(address: string): ChangesAddress | undefined {
  const [, session, turn, whole] = /^changes:\/\/([\w-]+)\/([\w-]+)(\/session)?$/.exec(address) ?? [];
  return session && turn ? { session, turn, whole: whole !== undefined } : undefined;
}
