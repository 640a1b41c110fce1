import { lazy, Suspense } from "react";
import { useLiveQuery } from "../../state/live-query";
import { useBusy, useShown, useShownInfo } from "../../state/shown";
import { useTask, useWays } from "../../state/tasks";

const Placement = lazy(() => import("./Placement"));
const TaskBar = lazy(() => import("./TaskBar"));

/** Above the composer: a new session's choice of where to work, or what a task's session can do with its task. */
export function TaskControls({ draftKey }: { draftKey: string }) {
  const session = useShownInfo();
  const task = useTask(session?.task);
  const isPlaced = useWays((ways) => ways[draftKey] !== undefined);
  const isNew = useIsNewInRepository() && !session?.task;
  return (
    <Suspense>
      {session && task && <TaskBar key={task.id} task={task} session={session} />}
      {(isNew || isPlaced) && <Placement draftKey={draftKey} />}
    </Suspense>
  );
}

/** It is also true while the page shows no session, since nothing has asked about the folder then. */
function useIsNewInRepository(): boolean {
  const shown = useShown();
  const isEmpty = useLiveQuery(shown?.transcript.messages).value?.list.length === 0;
  const head = useLiveQuery(shown?.head).value;
  const inRepository = Boolean(head?.inRepository || head?.gitFails); // choosing a task then says what git lacks
  const busy = useBusy();
  return !shown || (isEmpty && inRepository && !busy);
}
