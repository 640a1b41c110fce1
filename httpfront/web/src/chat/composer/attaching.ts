/** The files that are on their way into a draft. The code that reads and uploads them loads with the first one. */
import { create } from "zustand";
import { noSession } from "../../state/drafts";
import { notify } from "../../state/notices";
import { explain } from "../../ui/explain";
import { t } from "../../ui/i18n";
import { sessionOf } from "./draft-session";

export interface Attaching {
  key: number;
  draftKey: string;
  file: File;
  cancel: AbortController;
  /** Settles with whether the draft has the file. It never rejects. */
  done: Promise<boolean>;
}

export const useAttaching = create<Attaching[]>(() => []);

let keys = 0;

/**
 * Attaches the files in their order, and says whether all of them were. The user is told of each that was not.
 * `replaced` is text of the draft that a file takes the place of.
 */
export async function attach(draftKey: string, files: File[], replaced = ""): Promise<boolean> {
  if (files.length === 0) return true;
  // If no session can be created, images wait in the browser, and sending them reports why.
  const session = await sessionOf(draftKey).catch(() => draftKey);
  for (const file of files) enqueue(session, file, replaced);
  return allAttached(session);
}

function enqueue(draftKey: string, file: File, replaced: string): void {
  const [key, cancel] = [++keys, new AbortController()];
  const remove = () => useAttaching.setState((list) => list.filter((other) => other.key !== key), true);
  cancel.signal.onabort = remove;
  const done = Promise.all([import("./add-file"), allAttached(draftKey)])
    .then(([{ addFile }]) => addFile(draftKey, file, replaced, cancel.signal))
    .then(
      () => true,
      (error: unknown) => {
        if (!cancel.signal.aborted)
          notify(
            "warning",
            `${t.composer.notAttached(file.name)} ${explain(error)}`,
            draftKey === noSession ? undefined : draftKey,
          );
        return false;
      },
    )
    .finally(remove);
  useAttaching.setState((list) => [...list, { key, draftKey, file, cancel, done }], true);
}

/** Waits for the files that are on their way into a draft now, and says whether all have arrived. */
export async function allAttached(draftKey: string): Promise<boolean> {
  const waiting = useAttaching.getState().filter((each) => each.draftKey === draftKey);
  return (await Promise.all(waiting.map(({ done }) => done))).every(Boolean);
}

/** The files of a drop or a paste. The user is told of each folder, which a browser passes off as a file. */
export function filesIn({ items }: DataTransfer): File[] {
  return [...items].flatMap((item) => {
    const file = item.getAsFile();
    if (!file || !item.webkitGetAsEntry()?.isDirectory) return file ?? [];
    notify("warning", `${t.composer.notAttached(file.name)} ${t.composer.isFolder}`);
    return [];
  });
}
