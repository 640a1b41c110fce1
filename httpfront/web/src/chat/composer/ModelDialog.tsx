import { CircleAlert } from "lucide-react";
import { api } from "../../api/routes";
import type { ModelRef } from "../../api/wire";
import { sameModel, useNextModel } from "../../state/models";
import { useBusy, useShownState } from "../../state/shown";
import { Banner } from "../../ui/Banner";
import { openDialog } from "../../ui/Dialog";
import { formatCount } from "../../ui/format";
import { words } from "../../ui/i18n";
import type { Option } from "../../ui/Options";
import { Picker } from "../../ui/Picker";
import { currentDirectory } from "../session/actions";
import { askModel, choose, modelWords, type Target, useModelList } from "./models";

const t = words({
  en: {
    none: "Pi has no usable model. Run /login in its terminal.",
    all: "All models",
    choose: "Choose a model",
    running: "The run under way keeps its model. Your choice applies from your next message.",
    missing: (model: string) => `This session's model, ${model}, is no longer available.`,
    resend: "Nothing is sent until you choose another.",
    textOnly: (model: string) => `${model} cannot see images. It will get only your text.`,
  },
  zh: {
    none: "Pi 没有可用的模型。请在其终端中运行 /login。",
    all: "全部模型",
    choose: "选择模型",
    running: "正在进行的运行仍使用原模型。你的选择从下一条消息起生效。",
    missing: (model: string) => `此会话的模型 ${model} 已不可用。`,
    resend: "选择模型之前不会发送任何内容。",
    textOnly: (model: string) => `${model} 无法查看图片，只会收到你的文字。`,
  },
  pt: {
    none: "O Pi não tem modelo utilizável. Use /login no terminal dele.",
    all: "Todos os modelos",
    choose: "Escolher um modelo",
    running: "A execução em curso mantém o modelo. Sua escolha vale a partir da próxima mensagem.",
    missing: (model: string) => `O modelo desta sessão, ${model}, não está mais disponível.`,
    resend: "Nada é enviado até você escolher outro.",
    textOnly: (model: string) => `${model} não vê imagens. Ele receberá só o seu texto.`,
  },
});

const missingText = ({ providerID, modelID }: ModelRef) => t.missing(`${providerID}/${modelID}`);

/** Lists the models of Pi's `enabledModels`, or with `all` every one. */
export function ModelDialog({ target, all }: { target: Target; all?: boolean }) {
  const { model: chosen } = useNextModel();
  const missing = useShownState()?.missingModel;
  const busy = useBusy();

  async function load(): Promise<Option[]> {
    const list = await api.models(currentDirectory());
    const current = chosen ?? list.default;
    const options = list.models
      .filter((model) => all || !model.hidden || sameModel(model, current))
      .map(({ providerID, modelID, name, providerName, contextWindow }) => ({
        label: name,
        detail: contextWindow ? `${providerName} · ${formatCount(contextWindow)}` : providerName,
        current: sameModel({ providerID, modelID }, current),
        pick: () => choose(target, { model: { providerID, modelID } }),
      }));
    const more = { label: `${t.all}…`, pick: () => openDialog(<ModelDialog target={target} all />) };
    return options.length < list.models.length ? [...options, more] : options;
  }

  const hint = missing ? `${missingText(missing)} ${t.resend}` : busy ? t.running : undefined;
  return <Picker title={all ? t.all : modelWords.model} empty={t.none} hint={hint} load={load} />;
}

/** For a session whose model is missing, or else whose draft has images. */
export function ModelWarning({ target }: { target: Target }) {
  const missing = useShownState()?.missingModel;
  const { model } = useNextModel();
  const list = useModelList(missing ? undefined : `images for ${model?.modelID}`).value;
  const listed = list?.models.find((other) => sameModel(other, model ?? list.default));
  const warning = missing ? missingText(missing) : listed?.images === false && t.textOnly(listed.name);
  if (!warning) return null;
  return (
    <Banner icon={CircleAlert} warning action={{ label: t.choose, run: () => askModel(target) }}>
      {warning}
    </Banner>
  );
}
