import { Brain, Check, ChevronDown, Clock } from "lucide-react";
import { lazy, Suspense } from "react";
import type { ModelRef } from "../../api/wire";
import type { Draft } from "../../state/drafts";
import { instance } from "../../state/instance";
import { useLiveQuery } from "../../state/live-query";
import { sameModel, shownStateOf, useNextModel } from "../../state/models";
import { useShown, useShownInfo, useShownState } from "../../state/shown";
import { openDialog } from "../../ui/Dialog";
import { t } from "../../ui/i18n";
import { Menu, MenuItem } from "../../ui/Menu";
import { Pending } from "../../ui/Pending";
import { useSelectionHasPicture } from "../../workbench";
import { choose, type Elsewhere, type Target, useModelList } from "./model-choice";

const ModelDialog = lazy(() => import("./ModelDialog").then(({ ModelDialog }) => ({ default: ModelDialog })));
const NoProvider = lazy(() => import("./NoProvider"));
const ModelWarning = lazy(() => import("./ModelDialog").then(({ ModelWarning }) => ({ default: ModelWarning })));

export function askModel(target: Target | Elsewhere): void {
  openDialog(
    <Suspense>
      <ModelDialog target={target} />
    </Suspense>,
  );
}

/** Runs `send`, unless the session's model is no longer available. Then the user is asked for another. */
export async function sendOrAskModel(session: string, send: () => Promise<void>): Promise<void> {
  const missing = () => shownStateOf(session)?.missingModel;
  try {
    if (!missing()) return await send();
  } catch (error) {
    await useShown.getState()?.state.refresh(); // the send may have been what started Pi
    if (!missing()) throw error;
  }
  askModel(async () => session);
}

/** Warns if there is no provider, or of a model that is no longer available, or that cannot see the next message's images. */
export function ModelBanner({ target, draft }: { target: Target; draft: Draft }) {
  const hasImages = useSelectionHasPicture() || draft.images.length > 0 || draft.notes?.some((note) => note.hasPicture);
  const state = useShownState();
  const own = useLiveQuery(instance).value;
  const directory = useShownInfo()?.directory ?? own?.cwd;
  // Without a session or a terminal, nothing has asked Pi about its models yet.
  const hasNoSession = useShown((shown) => !shown) && own?.sessionId === "";
  const mayLackProvider = state ? !state.model || state.model.providerID === "unknown" : hasNoSession;
  return (
    <Suspense>
      {(state?.missingModel || hasImages) && <ModelWarning target={target} />}
      {mayLackProvider && directory && <NoProvider directory={directory} />}
    </Suspense>
  );
}

export function ModelPickers({ target }: { target: Target }) {
  const { model, thinking, deferred } = useNextModel();
  return (
    <>
      <button
        type="button"
        className="plain setting"
        aria-label={`${t.models.model} ${model?.modelID ?? ""}`}
        title={deferred ? t.models.next : t.models.model}
        onClick={() => askModel(target)}
      >
        {deferred && <Clock size={12} />}
        <span className="clip">{model?.modelID || t.models.model}</span>
        <ChevronDown size={12} />
      </button>
      {model && (
        <Menu
          button={
            <button
              type="button"
              className="plain setting"
              aria-label={`${t.models.thinking} ${thinking ?? ""}`}
              title={t.models.thinking}
            >
              <Brain size={14} /> {thinking ?? t.models.thinking}
            </button>
          }
        >
          <ThinkingLevels target={target} model={model} thinking={thinking} />
        </Menu>
      )}
    </>
  );
}

function ThinkingLevels({ target, model, thinking }: { target: Target; model: ModelRef; thinking?: string }) {
  const state = useShownState();
  // Only a running Pi reports levels, and only for the model that it is using.
  const reported = state?.thinkingLevels.length && sameModel(state.model, model) ? state.thinkingLevels : undefined;
  const { value, error } = useModelList(reported ? undefined : "levels");
  if (!reported && !value) return <Pending error={error} />;
  const levels = reported ?? value?.models.find((listed) => sameModel(listed, model))?.thinkingLevels ?? ["off"];
  return levels.map((level) => (
    <MenuItem
      key={level}
      role="menuitemradio"
      aria-checked={level === thinking}
      icon={level === thinking ? Check : undefined}
      onSelect={() => choose(target, { thinking: level })}
    >
      {level}
    </MenuItem>
  ));
}
