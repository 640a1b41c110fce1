import { EyeOff, Shrink, Signpost, TriangleAlert } from "lucide-react";
import { memo } from "react";
import type { Message } from "../../api/wire";
import { placeOf } from "../../state/renderings";
import { useDrawn } from "../../state/shown";
import { Fallback } from "../../ui/Fallback";
import { t } from "../../ui/i18n";
import { Content } from "./Content";
import { Rendered } from "./extension-views";
import { Fold } from "./Fold";
import { Mark } from "./Mark";
import { ToolCall } from "./ToolCall";

/** A message that neither the user nor the model wrote. */
export const Aside = memo(function Aside({ message: { info, parts } }: { message: Message }) {
  const { kind } = info;
  const rendering = useDrawn(({ byPlace }) => byPlace.get(placeOf(info.id)));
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
  if (rendering)
    body = (
      <Fallback to={null}>
        <Rendered id={info.id} rendering={rendering} />
      </Fallback>
    );
  if (kind === "damage")
    body = (
      <Mark icon={TriangleAlert} tone="warning">
        {t.transcript.asides.damage}
      </Mark>
    );
  if (kind === "compaction" || kind === "branch-summary") {
    const Icon = kind === "compaction" ? Shrink : Signpost;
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
