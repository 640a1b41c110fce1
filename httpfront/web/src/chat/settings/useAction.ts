import { useRef, useState } from "react";

/** Runs one action at a time, and keeps the error of the last one for its control to show. */
export function useAction() {
  const [state, setState] = useState<{ working?: boolean; error?: unknown }>({});
  const running = useRef(false);

  /** Resolves to whether the action ran and succeeded. */
  async function run(action: () => Promise<unknown>): Promise<boolean> {
    if (running.current) return false;
    running.current = true;
    setState({ working: true });
    try {
      await action();
      setState({});
      return true;
    } catch (error) {
      setState({ error });
      return false;
    } finally {
      running.current = false;
    }
  }

  return { ...state, run, clearError: () => setState(({ working }) => ({ working })) };
}
