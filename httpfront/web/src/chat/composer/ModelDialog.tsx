import { CircleAlert } from "lucide-react";
import { api } from "../../api/routes";
import type { ModelChoice, ModelRef } from "../../api/wire";
import { sameModel, useNextModel } from "../../state/models";
import { useBusy, useShownState } from "../../state/shown";
import { Banner } from "../../ui/Banner";
import { openDialog } from "../../ui/Dialog";
import { formatCount } from "../../ui/format";
import { t } from "../../ui/i18n";
import type { Option } from "../../ui/Options";
import { Picker } from "../../ui/Picker";
import { currentDirectory } from "../session/actions";
import { choose, type Elsewhere, type Target, useModelList } from "./model-choice";

const missingText = ({ providerID, modelID }: ModelRef) => t.models.missing(`${providerID}/${modelID}`);

/** Lists the models of Pi's `enabledModels`, or with `all` every one. */
export function ModelDialog({ target, all }: { target: Target | Elsewhere; all?: boolean }) {
  const next = useNextModel();
  const { current: chosen, pick } =
    typeof target === "function"
      ? { current: next.model, pick: (choice: ModelChoice) => choose(target, choice) }
      : target;
  const missing = useShownState()?.missingModel;
  const busy = useBusy() && typeof target === "function";

  async function load(): Promise<Option[]> {
    const list = await api.models(currentDirectory());
    const current = chosen ?? list.default;
    const options = list.models
      .filter((model) => all || !model.hidden || sameModel(model, current))
      .map(({ providerID, modelID, name, providerName, contextWindow }) => ({
        label: name,
        detail: contextWindow ? `${providerName} · ${formatCount(contextWindow)}` : providerName,
        current: sameModel({ providerID, modelID }, current),
        pick: () => pick({ model: { providerID, modelID } }),
      }));
    const more = { label: `${t.models.all}…`, pick: () => openDialog(<ModelDialog target={target} all />) };
    return options.length < list.models.length ? [...options, more] : options;
  }

  const hint = missing ? `${missingText(missing)} ${t.models.resend}` : busy ? t.models.running : undefined;
  return <Picker title={all ? t.models.all : t.models.model} empty={t.models.none} hint={hint} load={load} />;
}

/** For a session whose model is missing, or else whose next message has images. */
export function ModelWarning({ target }: { target: Target }) {
  const missing = useShownState()?.missingModel;
  const { model } = useNextModel();
  const list = useModelList(missing ? undefined : `images for ${model?.modelID}`).value;
  const listed = list?.models.find((other) => sameModel(other, model ?? list.default));
  const warning = missing ? missingText(missing) : listed?.images === false && t.models.textOnly(listed.name);
  if (!warning) return null;
  return (
    <Banner
      icon={CircleAlert}
      warning
      action={{ label: t.models.choose, run: () => openDialog(<ModelDialog target={target} />) }}
    >
      {warning}
    </Banner>
  );
}
