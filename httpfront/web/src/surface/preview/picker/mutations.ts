/** When the page's elements change. Nothing is observed until somebody listens. */

const everything = { subtree: true, childList: true, characterData: true, attributes: true };

/** Returns a function that stops listening. */
export function onMutation(listener: () => void): () => void {
  const observer = new MutationObserver(listener);
  observer.observe(document, everything);
  return () => observer.disconnect();
}

/** Long enough for a dev server to notice an edit that was saved just now, and to begin its update. */
const quietMs = 350;
/** A page with a clock or an animation never rests. */
const longestMs = 2500;

export async function settle(): Promise<void> {
  if (document.readyState !== "complete") {
    await new Promise((resolve) => {
      addEventListener("load", resolve);
      setTimeout(resolve, 2 * longestMs);
    });
  }
  await quiet(quietMs, longestMs);
}

/** Resolves once nothing has changed or been loaded for `forMs`, or else after `atMostMs`. */
export async function quiet(forMs: number, atMostMs: number): Promise<void> {
  const { promise, resolve } = Promise.withResolvers<void>();
  let timer = setTimeout(resolve, forMs);
  const postpone = () => {
    clearTimeout(timer);
    timer = setTimeout(resolve, forMs);
  };
  const stop = onMutation(postpone);
  const loads = new PerformanceObserver(postpone);
  loads.observe({ type: "resource" });
  setTimeout(resolve, atMostMs);
  await promise;
  stop();
  loads.disconnect();
}
