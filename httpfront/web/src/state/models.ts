import { create } from "zustand";
import { api } from "../api/routes";
import type { ModelRef, SessionState } from "../api/wire";
import { useShown, useShownState } from "./shown";

export interface ModelChoice {
  model?: ModelRef;
  thinking?: string;
}

/** What the user chose during a run, by session. Prompts carry it until the session has taken it on. */
const useNextChoices = create<Record<string, ModelChoice | undefined>>(() => ({}));

export function sameModel(a: ModelRef | undefined, b: ModelRef | undefined): boolean {
  return a?.providerID === b?.providerID && a?.modelID === b?.modelID;
}

export function shownStateOf(session: string): SessionState | undefined {
  const shown = useShown.getState();
  return shown?.id === session ? shown.state.value : undefined;
}

/** Sets the model or the thinking level. A run that is under way keeps its own, and the next prompt gets the choice. */
export async function chooseModel(session: string, choice: ModelChoice): Promise<void> {
  // A thinking level belongs to the model that it was chosen for.
  const wanted = choice.model ? choice : { ...useNextChoices.getState()[session], ...choice };
  const before = shownStateOf(session);
  if (before && before.status.type !== "idle") {
    useNextChoices.setState({ [session]: wanted });
    return dropChoiceIfApplied(before);
  }
  const state = await api.configure(session, wanted);
  useNextChoices.setState({ [session]: undefined });
  useShown.getState()?.state.update((shown) => (shown.sessionID === session ? state : shown));
}

export function dropChoiceIfApplied(state: SessionState): void {
  const choice = useNextChoices.getState()[state.sessionID];
  if (!choice || state.queue.length > 0) return; // a queued prompt may carry another model
  const { model = state.model, thinking = state.thinking } = choice;
  if (sameModel(model, state.model) && thinking === state.thinking) {
    useNextChoices.setState({ [state.sessionID]: undefined });
  }
}

/** The fields that a prompt needs for a choice that was made during a run. */
export function choiceForPrompt(session: string): { model?: ModelRef; variant?: string } {
  const { model, thinking } = useNextChoices.getState()[session] ?? {};
  return { model, variant: thinking };
}

/** What the next prompt to the session on screen will use. It is `deferred` if the session is not there yet. */
export function useNextModel(): ModelChoice & { deferred: boolean } {
  const state = useShownState();
  const choice = useNextChoices((choices) => state && choices[state.sessionID]);
  const thinking = choice?.model ? undefined : state?.thinking; // Pi sets the level anew for another model
  return { model: state?.missingModel ?? state?.model, thinking, ...choice, deferred: !!choice };
}
