/** The views of what other extensions draw and run. Their code loads when a transcript first has any. */
import { lazy, Suspense } from "react";
import type { Subagent, ToolPart } from "../../api/wire";
import { useLiveQuery } from "../../state/live-query";
import { useShown } from "../../state/shown";

export const Rendered = lazy(() => import("./Rendered"));

const SubagentList = lazy(() => import("./SubagentList"));

/** The subagents of the session on screen that pass a test. */
export function Subagents({ where }: { where(subagent: Subagent): boolean }) {
  const session = useShown();
  const subagents = useLiveQuery(session?.subagents).value?.filter(where) ?? [];
  if (!session || subagents.length === 0) return null;
  return (
    <Suspense>
      <SubagentList session={session.id} subagents={subagents} />
    </Suspense>
  );
}

/** A call's own calls have ids that start with its id and a slash. */
export const startedBy =
  (...calls: ToolPart[]) =>
  ({ messageID, callID = "" }: Subagent) =>
    calls.some((call) => call.messageID === messageID && `${callID}/`.startsWith(`${call.callID}/`));
