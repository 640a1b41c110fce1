import { api } from "../../api/routes";
import type { ModelList, ModelRef } from "../../api/wire";
import { instance } from "../../state/instance";
import { useLiveQuery } from "../../state/live-query";
import { chooseModel, type ModelChoice } from "../../state/models";
import { report } from "../../state/notices";
import { useSetupRevision } from "../../state/pi-setup";
import { useShown, useShownInfo } from "../../state/shown";
import { type Loaded, useLoad } from "../../ui/useLoad";

/** Gives the session to configure, creating it if the page shows none. */
export type Target = () => Promise<string>;

/** Takes the choice of a model that is not for the session on screen. */
export interface Elsewhere {
  current?: ModelRef;
  pick(choice: ModelChoice): void;
}

export function choose(target: Target, choice: ModelChoice): void {
  target()
    .then((session) => chooseModel(session, choice))
    .catch(report);
}

/** Asking for models may start a Pi, so nothing asks unless it has a `reason`. It asks again when that or the catalog changes. */
export function useModelList(reason: string | undefined): Loaded<ModelList> {
  const own = useLiveQuery(instance).value?.cwd;
  const directory = useShownInfo()?.directory ?? (useShown.getState() ? undefined : own);
  const revision = useSetupRevision("easel.catalog");
  return useLoad(reason && directory && `${reason} ${revision} ${directory}`, () => api.models(directory ?? ""));
}
