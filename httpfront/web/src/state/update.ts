import type { Instance } from "../api/wire";
import { instance } from "./instance";
import { useLiveQuery } from "./live-query";

/** `waiting`: another build will replace the host once that is idle. `done`: it has, and this page is the old build's. */
export type UpdateStage = "waiting" | "done";

/** The host that served this page has written its build here. */
const pageBuildId = document.querySelector<HTMLMetaElement>('meta[name="easel-build"]')?.content;

export function updateStage(host: Instance | undefined): UpdateStage | undefined {
  if (host?.updateWaiting) return "waiting";
  return host && host.buildId !== pageBuildId ? "done" : undefined;
}

export function useUpdateStage(): UpdateStage | undefined {
  return updateStage(useLiveQuery(instance).value);
}
