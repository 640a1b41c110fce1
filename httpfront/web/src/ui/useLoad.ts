import { useEffect, useEffectEvent, useState } from "react";

/** Neither field is set while it loads. */
export interface Loaded<T> {
  value?: T;
  error?: unknown;
}

/** Calls `load` whenever `key` changes, and not at all without one. */
export function useLoad<T>(key: string | undefined, load: (signal: AbortSignal) => Promise<T>): Loaded<T> {
  const [result, setResult] = useState<Loaded<T> & { key?: string }>({});
  const start = useEffectEvent(load);
  useEffect(() => {
    if (key === undefined) return;
    const controller = new AbortController();
    const settle = (loaded: Loaded<T>) => controller.signal.aborted || setResult({ key, ...loaded });
    start(controller.signal).then(
      (value) => settle({ value }),
      (error: unknown) => settle({ error }),
    );
    return () => controller.abort();
  }, [key]);
  return result.key === key ? result : {};
}
