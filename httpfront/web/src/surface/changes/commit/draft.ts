import { create } from "zustand";
import { createJSONStorage, persist } from "zustand/middleware";
import { useLoad } from "../../../ui/useLoad";
import type { ChangesRoutes } from "../routes";

interface CommitDraft {
  message?: string;
  /** The name of a new branch, if there is to be one. */
  branch?: string;
}

/** By session. A draft outlasts its dialog, as while the agent mends what a hook has found. */
const useDrafts = create<Record<string, CommitDraft | undefined>>()(
  persist(() => ({}), { name: "easel.commit-drafts", version: 1, storage: createJSONStorage(() => sessionStorage) }),
);

/** Until the user has written a message, it is the session's title. */
export function useCommitDraft(routes: ChangesRoutes) {
  const { session } = routes.address;
  const title = useLoad(session, () => routes.sessionTitle()).value ?? "";
  const { message = title, branch } = useDrafts((drafts) => drafts[session]) ?? {};
  return {
    message,
    branch,
    edit: (edit: CommitDraft): void =>
      void useDrafts.setState((drafts) => ({ [session]: { ...drafts[session], ...edit } })),
    forget: (): void => void useDrafts.setState({ [session]: undefined }),
  };
}
