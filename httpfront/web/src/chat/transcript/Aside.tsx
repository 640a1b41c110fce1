import { EyeOff, GitBranch, Shrink, TriangleAlert } from "lucide-react";
import { memo } from "react";
import type { Message } from "../../api/wire";
import { t } from "../../ui/i18n";
import { Content } from "./Content";
import { Fold } from "./Fold";
import { Mark } from "./Mark";
import { ToolCall } from "./ToolCall";

/** A message that neither the user nor the model wrote. */
export const Aside = memo(function Aside({ message: { info, parts } }: { message: Message }) {
  const { kind } = info;
  let body = (
    <>
      {parts.map((part) =>
        part.type === "tool" ? <ToolCall key={part.id} part={part} open live /> : <Content key={part.id} part={part} />,
      )}
      {parts.some((part) => part.type === "tool" && part.state.metadata?.excludeFromContext) && (
        <Mark icon={EyeOff}>{t.transcript.excluded}</Mark>
      )}
    </>
  );
  if (kind === "damage")
    body = (
      <Mark icon={TriangleAlert} tone="warning">
        {t.transcript.asides.damage}
      </Mark>
    );
  if (kind === "compaction" || kind === "branch-summary") {
    const Icon = kind === "compaction" ? Shrink : GitBranch;
    body = (
      <Fold
        id={info.id}
        summary={
          <>
            <Icon size={14} /> <span className="clip">{t.transcript.asides[kind]}</span>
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
