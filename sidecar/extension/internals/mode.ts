/**
 * Many extensions show a component only if `ctx.mode` is "tui". In a worker, Easel can show one, so it tells them so.
 * It tells each function apart, because others offer plain dialogs in RPC mode, and those suit a page better.
 */
import type { ExtensionContext, ExtensionRunner } from "@earendil-works/pi-coding-agent";

type Handler = (event: unknown, ctx: ExtensionContext) => unknown;

const NAMES_TUI = /["'`]tui["'`]/;
/** Each matches the code of a function that has a way of its own for RPC mode. */
const SERVES_RPC = [
  /["'`]rpc["'`]/,
  /!==?\s*["'`]tui["'`][^}]*\.(?:select|confirm|input)\(/,
  /[^!=]===?\s*["'`]tui["'`].*\.(?:select|confirm|input)\(/s,
];

const servesRPC = (code: unknown): boolean => SERVES_RPC.some((pattern) => pattern.test(String(code)));

/** A copy, and not an object that inherits, since extensions spread their context. */
function asTerminal<Context extends ExtensionContext>(ctx: Context): Context {
  const mode = { value: "tui", enumerable: true, configurable: true };
  return Object.defineProperties({} as Context, { ...Object.getOwnPropertyDescriptors(ctx), mode });
}

/**
 * Commands and tools see "tui" unless their code serves RPC mode. An event's handler sees it only if its code also asks
 * for it, because handlers pass their context on to all of their extension. `toolOf` names the tool of a running call.
 */
export function reportTerminalMode(runner: ExtensionRunner, toolOf: (callId: string) => string | undefined): void {
  const [getCommand, createToolContext] = [runner.getCommand.bind(runner), runner.createToolContext.bind(runner)];
  runner.getCommand = (name) => {
    const command = getCommand(name);
    if (!command || servesRPC(command.handler)) return command;
    return { ...command, handler: (args, ctx) => command.handler(args, asTerminal(ctx)) };
  };
  runner.createToolContext = (callId, signal) => {
    const ctx = createToolContext(callId, signal);
    const tool = runner.getToolDefinition(toolOf(callId) ?? "");
    return tool && !servesRPC(tool.execute) ? asTerminal(ctx) : ctx;
  };

  const extensions: { handlers: Map<string, Handler[]> }[] = Reflect.get(runner, "extensions") ?? [];
  for (const handlers of extensions.flatMap((extension) => [...extension.handlers.values()])) {
    for (const [at, handler] of handlers.entries()) {
      if (NAMES_TUI.test(String(handler)) && !servesRPC(handler))
        handlers[at] = (event, ctx) => handler(event, asTerminal(ctx));
    }
  }
}
