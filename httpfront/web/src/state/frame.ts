/** A hidden tab draws no frames. */
const longestWait = 100;

/** Resolves once what has been rendered so far is on screen. */
export function afterNextFrame(): Promise<void> {
  return new Promise((resolve) => {
    requestAnimationFrame(() => setTimeout(resolve));
    setTimeout(resolve, longestWait);
  });
}
