import { Brain, Check, ChevronDown } from "lucide-react";
import type { ModelRef } from "../api/chat";
import { api } from "../api/routes";
import { words } from "../i18n";
import { currentDirectory } from "../session/actions";
import { report } from "../state/notices";
import { useShown, useShownState } from "../state/shown";
import { openDialog } from "../ui/Dialog";
import { formatCount } from "../ui/format";
import { Menu, MenuItem } from "../ui/Menu";
import type { Option } from "../ui/Options";
import { Pending } from "../ui/Pending";
import { Picker } from "../ui/Picker";
import { useLoad } from "../ui/useLoad";

export const modelWords = words({
  en: { model: "Model", thinking: "Thinking level", none: "Pi has no usable model. Run /login in its terminal." },
  zh: { model: "模型", thinking: "思考级别", none: "Pi 没有可用的模型。请在其终端中运行 /login。" },
  pt: {
    model: "Modelo",
    thinking: "Nível de raciocínio",
    none: "O Pi não tem modelo utilizável. Use /login no terminal dele.",
  },
});
const t = modelWords;

/** Gives the session to configure, creating it if the page shows none. */
type Target = () => Promise<string>;

async function configure(target: Target, choice: { model?: ModelRef; thinking?: string }): Promise<void> {
  const state = await api.configure(await target(), choice);
  useShown.getState()?.state.update((shown) => (shown.sessionID === state.sessionID ? state : shown));
}

/** Asking for models may start a Pi, so nothing asks until a picker opens. */
async function listModels() {
  const { providers } = await api.providers(currentDirectory());
  const chosen = useShown.getState()?.state.value?.model;
  return providers.flatMap((provider) =>
    Object.values(provider.models).map((model) => ({
      provider,
      model,
      current: provider.id === chosen?.providerID && model.id === chosen.modelID,
    })),
  );
}

export function askModel(target: Target): void {
  const load = async (): Promise<Option[]> =>
    (await listModels()).map(({ provider, model, current }) => ({
      label: model.name,
      detail: `${provider.name} · ${formatCount(model.limit.context)}`,
      current,
      pick: () => configure(target, { model: { providerID: provider.id, modelID: model.id } }).catch(report),
    }));
  openDialog(<Picker title={t.model} empty={t.none} load={load} />);
}

export function ModelPickers({ target }: { target: Target }) {
  const { model, thinking } = useShownState() ?? {};
  return (
    <>
      <button
        type="button"
        className="plain setting"
        aria-label={`${t.model} ${model?.modelID ?? ""}`}
        title={t.model}
        onClick={() => askModel(target)}
      >
        <span className="clip">{model?.modelID || t.model}</span>
        <ChevronDown size={12} />
      </button>
      {model && (
        <Menu
          button={
            <button
              type="button"
              className="plain setting"
              aria-label={`${t.thinking} ${thinking ?? ""}`}
              title={t.thinking}
            >
              <Brain size={14} /> {thinking ?? t.thinking}
            </button>
          }
        >
          <ThinkingLevels target={target} />
        </Menu>
      )}
    </>
  );
}

function ThinkingLevels({ target }: { target: Target }) {
  const { thinking, thinkingLevels } = useShownState() ?? {};
  // Only a running Pi reports a session's levels; otherwise they are its model's.
  const { value, error } = useLoad(thinkingLevels?.length ? undefined : "levels", async () => {
    const levels = Object.keys((await listModels()).find(({ current }) => current)?.model.variants ?? {});
    return levels.length > 0 ? levels : ["off"];
  });
  const levels = thinkingLevels?.length ? thinkingLevels : value;
  if (!levels) return <Pending error={error} />;
  return levels.map((level) => (
    <MenuItem
      key={level}
      role="menuitemradio"
      aria-checked={level === thinking}
      icon={level === thinking ? Check : undefined}
      onSelect={() => configure(target, { thinking: level }).catch(report)}
    >
      {level}
    </MenuItem>
  ));
}
