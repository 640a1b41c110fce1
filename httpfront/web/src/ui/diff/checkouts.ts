import { t } from "../i18n";

interface Checkout {
  repository?: string;
  from: string;
  to: string;
  files: number;
}

export function describeCommit({ id, subject, partly }: { id: string; subject: string; partly?: boolean }): string {
  return `${(partly ? t.commit.partlyIn : t.commit.committedIn)(id.slice(0, 7))} · ${subject}`;
}

/** What git's own moves of HEAD changed, in one line. */
export function describeCheckouts(checkouts: Checkout[]): string {
  const routes = checkouts.map(({ repository, from, to }) =>
    [repository, from === to ? to : `${from} → ${to}`].filter(Boolean).join(": "),
  );
  return t.undo.checkout(
    [...new Set(routes)].join(", "),
    checkouts.reduce((sum, { files }) => sum + files, 0),
  );
}
