import { useEffect, useState } from "react";
import { get, send } from "../../../api/http";
import type { EaselSettings, SettingsChange } from "../../../api/wire";
import { LiveQuery, useLiveQuery } from "../../../state/live-query";

const path = "/api/easel/settings";

/** What each control needs of the settings file. */
export interface SettingsFile {
  settings: EaselSettings;
  save(change: SettingsChange): Promise<void>;
}

/** Reads the file again when the user comes back to the page, since they may have edited it by hand. */
export function useEaselSettings() {
  const [query] = useState(
    () =>
      new LiveQuery<EaselSettings>(
        async () => ({ value: await get(path) }),
        (settings) => settings,
      ),
  );
  useEffect(() => {
    const read = () => void query.refresh();
    read();
    addEventListener("focus", read);
    return () => removeEventListener("focus", read);
  }, [query]);
  const { value: settings, error } = useLiveQuery(query);

  async function save(change: SettingsChange): Promise<void> {
    await send("PATCH", path, change);
    await query.refresh(); // unlike the answer, this cannot be overtaken by an earlier read
  }

  return { settings, error, save, reload: () => void query.refresh() };
}
