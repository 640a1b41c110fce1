import { type ReactNode, useRef, useState } from "react";
import { explain } from "../../../ui/explain";

interface Attempt {
  /** Ignores a call while an earlier one is running. */
  attempt(action: () => Promise<unknown>): Promise<void>;
  isBusy: boolean;
  /** Why the last one failed, to be shown beside the control. */
  failure: ReactNode;
}

export function useAttempt(): Attempt {
  const running = useRef(false);
  const [{ isBusy, error }, setState] = useState<{ isBusy: boolean; error?: unknown }>({ isBusy: false });

  async function attempt(action: () => Promise<unknown>) {
    if (running.current) return;
    running.current = true;
    setState({ isBusy: true });
    const error = await action().then(
      () => undefined,
      (error: unknown) => error,
    );
    running.current = false;
    setState({ isBusy: false, error });
  }

  const failure = error !== undefined && (
    <div className="is-failed setup-failure" role="alert">
      {explain(error)}
    </div>
  );
  return { attempt, isBusy, failure };
}
