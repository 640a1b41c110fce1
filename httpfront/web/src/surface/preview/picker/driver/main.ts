/** What bridge/browser/internal/steps asks of each frame, for the agent's steps. The input itself comes from the host. */

import { overlay } from "../overlay";
import { setPicking } from "../picking";
import { beginFill, choose, hasKeyboard, takeKeyboard } from "./fields";
import { candidates, find } from "./find";
import { counter } from "./ids";
import { outline } from "./outline";
import { prepare, throughFrame } from "./ready";
import { nextFrame, nextTask, rest } from "./waiting";

const methods = {
  find,
  candidates,
  prepare,
  beginFill,
  choose,
  takeKeyboard,
  hasKeyboard,
  outline,
  nextTask,
  rest,
  /** A screenshot shows the app, and not the user's selection. */
  async hideMarks(hidden: boolean) {
    overlay.style.opacity = hidden ? "0" : "";
    await nextFrame();
  },
};

interface DriverCall {
  method: keyof typeof methods;
  argument: unknown;
  lastId: number;
}

async function drive({ method, argument, lastId }: DriverCall): Promise<{ result: unknown; lastId: number }> {
  if (method === "find") setPicking(false); // the app must get the agent's clicks
  counter.lastId = Math.max(counter.lastId, lastId);
  const result = await methods[method](argument as never);
  return { result, lastId: counter.lastId };
}

export const driverMethods = { drive, throughFrame };
