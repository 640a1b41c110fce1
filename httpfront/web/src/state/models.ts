import { create } from "zustand";
import { api } from "../api/routes";
import type { ModelChoice, ModelRef, SessionState } from "../api/wire";
import { useShown, useShownState } from "./shown";

export type { ModelChoice };

/** What the user has chosen during a run, by session, until the host has it as the state's `nextModel`. */
const useUnsavedChoices = create<Record<string, ModelChoice | undefined>>(() => ({}));

export function sameModel(a: ModelRef | undefined, b: ModelRef | undefined): boolean {
  return a?.providerID === b?.providerID && a?.modelID === b?.modelID;
}

export function shownStateOf(session: string): SessionState | undefined {
  const shown = useShown.getState();
  return shown?.id === session ? shown.state.value : undefined;
}

function nextChoice(session: string): ModelChoice | undefined {
  return useUnsavedChoices.getState()[session] ?? shownStateOf(session)?.nextModel;
}

/** Sets the model or the thinking level. A run that is under way keeps its own, and the next prompt gets the choice. */
export async function chooseModel(session: string, choice: ModelChoice): Promise<void> {
  // A thinking level belongs to the model that it was chosen for.
  const wanted = choice.model ? choice : { ...nextChoice(session), ...choice };
  const before = shownStateOf(session);
  if (before && before.status.type !== "idle") return chooseForNextPrompt(session, wanted);
  const state = await api.configure(session, wanted);
  useShown.getState()?.state.update((shown) => (shown.sessionID === session ? state : shown));
}

async function chooseForNextPrompt(session: string, choice: ModelChoice): Promise<void> {
  useUnsavedChoices.setState({ [session]: choice });
  try {
    await api.configure(session, { ...choice, next: true });
    // The run goes on, so the state in the answer may be older than the last event's.
    await useShown.getState()?.state.refresh();
  } finally {
    if (useUnsavedChoices.getState()[session] === choice) useUnsavedChoices.setState({ [session]: undefined });
  }
}

/** The fields that a prompt needs for a choice that was made during a run. */
export function choiceForPrompt(session: string): { model?: ModelRef; variant?: string } {
  const { model, thinking } = nextChoice(session) ?? {};
  return { model, variant: thinking };
}

/** What the next prompt to the session on screen will use. It is `deferred` if the session is not there yet. */
export function useNextModel(): ModelChoice & { deferred: boolean } {
  const state = useShownState();
  const choice = useUnsavedChoices((choices) => state && choices[state.sessionID]) ?? state?.nextModel;
  const thinking = choice?.model ? undefined : state?.thinking; // Pi sets the level anew for another model
  return { model: state?.missingModel ?? state?.model, thinking, ...choice, deferred: !!choice };
}
