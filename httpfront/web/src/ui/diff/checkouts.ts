import { t } from "../i18n";

interface Checkout {
  repository?: string;
  from: string;
  to: string;
  files: number;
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
