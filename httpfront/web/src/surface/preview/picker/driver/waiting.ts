/** Lets the page go on. A sandboxed document without scripts runs no timer, and has nothing to wait for. */

import { quiet } from "../mutations";

/** A frame that is out of sight gets no animation frames. */
const frameMs = 50;
/** A page has come to rest when nothing has changed for this long. One with a clock or a spinner never does. */
const quietMs = 40;
const longestMs = 600;

const hasTimers = () => !matchMedia("(scripting: none)").matches;

const sleep = (ms: number) => new Promise((resolve) => setTimeout(resolve, ms));

export async function nextTask(): Promise<void> {
  if (hasTimers()) await sleep(0);
}

export async function nextFrame(): Promise<void> {
  if (hasTimers()) await Promise.race([new Promise(requestAnimationFrame), sleep(frameMs)]);
}

export async function rest(): Promise<void> {
  if (!hasTimers()) return;
  await quiet(quietMs, longestMs);
  const ending = document.getAnimations().filter(({ effect }) => effect?.getComputedTiming().endTime !== Infinity);
  await Promise.race([Promise.allSettled(ending.map(({ finished }) => finished)), sleep(longestMs)]);
}
