import { File, FilePlus, Globe } from "lucide-react";
import { t } from "../../ui/i18n";
import { chooseFile, findChoices } from "../../workbench";
import type { Entry } from "./entry";

/** The files of the session on screen. With `isNaming`, only the one that the query names. */
export async function fileEntries(query: string, isNaming: boolean, signal: AbortSignal): Promise<Entry[]> {
  return (await findChoices(query, isNaming, signal)).map((choice) => {
    const { path, name, line, create, isAddress } = choice;
    return {
      key: path,
      icon: create ? FilePlus : isAddress ? Globe : File,
      label: create ? t.files.create(path) : `${name}${line ? `:${line}` : ""}`,
      detail: create ? undefined : path.slice(0, Math.max(path.lastIndexOf(name), 0)),
      run: () => chooseFile(choice),
    };
  });
}
