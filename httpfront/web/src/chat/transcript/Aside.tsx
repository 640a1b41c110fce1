import { EyeOff, GitBranch, Shrink, TriangleAlert } from "lucide-react";
import { memo } from "react";
import type { Message } from "../../api/wire";
import { words } from "../../ui/i18n";
import { Content } from "./Content";
import { Fold } from "./Fold";
import { Mark } from "./Mark";
import { ToolCall } from "./ToolCall";

const t = words({
  en: {
    compaction: "Compacted: the model sees a summary of the earlier turns",
    "branch-summary": "Summary of another branch",
    excluded: "The model does not see this command or its output.",
    damage: "Part of this session's file is damaged, so something may be missing here.",
  },
  zh: {
    compaction: "已压缩：模型看到的是较早对话的摘要",
    "branch-summary": "另一分支的摘要",
    excluded: "模型看不到此命令及其输出。",
    damage: "此会话的文件部分损坏，这里可能缺少内容。",
  },
  pt: {
    compaction: "Compactado: o modelo vê um resumo dos turnos anteriores",
    "branch-summary": "Resumo de outro ramo",
    excluded: "O modelo não vê este comando nem sua saída.",
    damage: "Parte do arquivo desta sessão está danificada; pode faltar algo aqui.",
  },
});

/** A message that neither the user nor the model wrote. */
export const Aside = memo(function Aside({ message: { info, parts } }: { message: Message }) {
  const { kind } = info;
  let body = (
    <>
      {parts.map((part) =>
        part.type === "tool" ? <ToolCall key={part.id} part={part} open live /> : <Content key={part.id} part={part} />,
      )}
      {parts.some((part) => part.type === "tool" && part.state.metadata?.excludeFromContext) && (
        <Mark icon={EyeOff}>{t.excluded}</Mark>
      )}
    </>
  );
  if (kind === "damage")
    body = (
      <Mark icon={TriangleAlert} tone="warning">
        {t.damage}
      </Mark>
    );
  if (kind === "compaction" || kind === "branch-summary") {
    const Icon = kind === "compaction" ? Shrink : GitBranch;
    body = (
      <Fold
        id={info.id}
        summary={
          <>
            <Icon size={14} /> <span className="clip">{t[kind]}</span>
          </>
        }
      >
        {body}
      </Fold>
    );
  }
  return (
    <article className={`aside aside-${kind}`} data-role="assistant">
      {body}
    </article>
  );
});
