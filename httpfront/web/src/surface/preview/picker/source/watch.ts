/** Finds the sources of the selected elements ahead of a message, which may have no time to wait for a source map. */

import { onMutation } from "../mutations";
import { originOf } from "./index";
import { onRender } from "./react-elements";

/** An update renders in several steps, so the sources are looked for a moment after its first. */
const delayMs = 150;

let watched: Element[] = [];
let lastFound = "";
let stop: (() => void) | undefined;

/** Replaces the elements that are watched. `onChange` is called when their sources are not the ones last found. */
export function watchSources(elements: Element[], onChange: () => void): void {
  if (elements.length === watched.length && elements.every((element, at) => element === watched[at])) return;
  stop?.();
  [watched, stop] = [elements, undefined];
  if (elements.length === 0) return;

  let timer: ReturnType<typeof setTimeout> | undefined;
  const find = async () => {
    timer = undefined;
    const found = JSON.stringify(await Promise.all(elements.map((element) => originOf(element))));
    if (watched !== elements || found === lastFound) return;
    lastFound = found;
    onChange();
  };
  const findSoon = () => {
    timer ??= setTimeout(find, delayMs);
  };
  const stops = [onMutation(findSoon), onRender(findSoon), () => clearTimeout(timer)];
  stop = () => {
    for (const each of stops) each();
  };
  findSoon();
}
