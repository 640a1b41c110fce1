import { useEffect, useState } from "react";
import { get } from "../../../api/http";
import { subscribeEvents } from "../../../api/shared/events";
import type { Devices } from "../../../api/wire";
import { LiveQuery, useLiveQuery } from "../../../state/live-query";

/** The phones, kept current for as long as the component is shown. */
export function useDevices() {
  const [query] = useState(
    () =>
      new LiveQuery<Devices>(
        async () => ({ value: await get("/api/easel/devices") }),
        (devices) => devices,
      ),
  );
  useEffect(() => {
    void query.refresh();
    return subscribeEvents({
      onEvent({ type }) {
        if (type === "easel.devices" || type === "server.connected") void query.refresh();
      },
      onConnection() {},
    });
  }, [query]);
  return { ...useLiveQuery(query), refresh: () => query.refresh() };
}
