import { CircleAlert, CircleStop, Scissors } from "lucide-react";
import { isAbort, type MessageInfo } from "../api/chat";
import { words } from "../i18n";
import { CopyButton } from "../ui/CopyButton";
import { formatUsage } from "../ui/format";
import { Content } from "./Content";
import { Mark } from "./Mark";
import type { ReplyRow } from "./rows";
import { Steps } from "./Steps";

const t = words({
  en: { stopped: "Stopped", failed: "Failed", cut: "The reply reached the model's output limit." },
  zh: { stopped: "已停止", failed: "失败", cut: "回复已达到模型的输出上限。" },
  pt: { stopped: "Interrompido", failed: "Falhou", cut: "A resposta atingiu o limite de saída do modelo." },
});

interface Props {
  row: ReplyRow;
  /** Pi is adding to it. */
  live: boolean;
  /** A message that a link leads to. */
  linked?: string;
}

export function Reply({ row: { key, steps, said, end }, live, linked }: Props) {
  return (
    <>
      <article className="reply" data-role="assistant">
        {steps.length > 0 && <Steps id={key} steps={steps} live={live && !said && !end} linked={linked} />}
        {said && <Content part={said} />}
        {end && <Ending info={end.info} />}
      </article>
      {end && (said || end.tokens > 0) && (
        <div className="row-foot">
          {said?.type === "text" && <CopyButton text={said.text} />}
          <small className="clip">
            {end.info.modelID}
            {end.tokens > 0 && ` · ${formatUsage(end.tokens, end.cost)}`}
          </small>
        </div>
      )}
    </>
  );
}

function Ending({ info: { error, finish } }: { info: MessageInfo }) {
  if (!error)
    return (
      finish === "length" && (
        <Mark icon={Scissors} tone="warning">
          {t.cut}
        </Mark>
      )
    );
  if (isAbort(error)) return <Mark icon={CircleStop}>{t.stopped}</Mark>;
  return (
    <Mark icon={CircleAlert} tone="danger">
      <strong>{t.failed}</strong> {error.data.message}
    </Mark>
  );
}
