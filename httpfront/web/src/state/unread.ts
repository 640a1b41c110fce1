import { api } from "../api/routes";
import type { BrowserMarks, Session } from "../api/wire";

/** Read marks and failures that a browser has stored. They are only read, to give them to the host. */
const seenItem = "easel.seen";
const failuresItem = "easel.failures";

export function markRead(...read: Session[]): Promise<void> {
  return api.markRead({ times: Object.fromEntries(read.map(({ id, time }) => [id, time.updated])) });
}

/** Hands those records to the host. They stay in the browser, for the next connection, unless the host has stored them. */
export async function importReleasedMarks(): Promise<void> {
  const seen = releasedState<BrowserMarks>(seenItem);
  const failures = releasedState<{ ids?: string[] }>(failuresItem)?.ids;
  if (!seen && !failures) return;
  await api.importMarks({ since: seen?.since, times: seen?.times, failures }).then(
    () => {
      localStorage.removeItem(seenItem);
      localStorage.removeItem(failuresItem);
    },
    () => {},
  );
}

function releasedState<T>(item: string): T | undefined {
  try {
    return JSON.parse(localStorage.getItem(item) ?? "{}").state;
  } catch {
    return undefined; // a damaged record tells nothing
  }
}
