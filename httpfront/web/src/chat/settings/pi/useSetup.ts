import { useEffect, useMemo, useState } from "react";
import { instance } from "../../../state/instance";
import { LiveQuery, useLiveQuery } from "../../../state/live-query";
import { type SetupTopic, useSetupRevision } from "../../../state/pi-setup";
import { useShownInfo } from "../../../state/shown";
import type { Loaded } from "../../../ui/useLoad";

/** The project that the settings are about: that of the session on screen, or else the terminal's. */
export function useProject(): string {
  const own = useLiveQuery(instance).value?.cwd;
  return useShownInfo()?.project ?? own ?? "";
}

/** Loads a part of Pi's set-up, and again at each of its events. The earlier value stays meanwhile, as stale. `load` must be stable. */
export function useSetup<T>(
  topic: SetupTopic,
  load: (project: string) => Promise<T>,
): Loaded<T> & { isStale: boolean } {
  const project = useProject();
  const revision = useSetupRevision(topic);
  const query = useMemo(
    () =>
      new LiveQuery<T>(
        async () => ({ value: await load(project) }),
        (value) => value,
      ),
    [load, project],
  );
  const [loaded, setLoaded] = useState(-1);
  useEffect(() => {
    void query.refresh().then(() => setLoaded((latest) => Math.max(latest, revision)));
  }, [query, revision]);
  return { ...useLiveQuery(query), isStale: loaded < revision };
}
