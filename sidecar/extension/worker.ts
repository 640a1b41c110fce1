/** What the extension does only in a worker. No other Pi loads this. */
import { showComponents } from "./internals/worker-ui.ts";
import { packageMethods } from "./packages.ts";
import { preloadClient } from "./preload.ts";
import { followProcesses } from "./processes.ts";
import { providerMethods } from "./providers.ts";
import type { StartWorker } from "./relay.ts";
import { warn } from "./words.ts";

export const startWorker: StartWorker = ({ pi, ctx, link, hooks }, { reporter, extensionUI, calls }) => {
  showComponents(pi, ctx, hooks, extensionUI, calls, (sentence) => warn(ctx, link, reporter.target, sentence));
  const countProcesses = followProcesses(pi, calls);
  reporter.sources.push(() => ({ processes: countProcesses() }));
  if (ctx.model) preloadClient(ctx.model).catch(() => {}); // the first prompt will load it
  return { ...providerMethods(pi, ctx, link), ...packageMethods(ctx.cwd) };
};
