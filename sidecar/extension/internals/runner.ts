/**
 * This folder has every use of the parts of Pi that Pi does not document. Easel works without them: screens then name
 * the terminal, and guards ask the user.
 *
 * This file patches Pi's ExtensionRunner, which the others reach through `RunnerHooks.runner`.
 */
import type { ExtensionContext, ExtensionRunner, InputEventResult } from "@earendil-works/pi-coding-agent";
import * as piPackage from "@earendil-works/pi-coding-agent";

export interface RunnerHooks {
  /** The runner that we were loaded into. It is set as the session starts, if the patches work. */
  runner?: ExtensionRunner;
  /** True until every extension's `session_start` handler has run. */
  starting?: boolean;
  /**
   * Runs before any extension's `session_start` handler. Pi awaits those in load order, so a question asked in an
   * earlier one would otherwise be open before Easel has started.
   */
  beforeStart(ctx: ExtensionContext): void;
  /** Runs all extensions' `input` handlers, and has the last word on the input. */
  aroundInput?: (runHandlers: () => Promise<InputEventResult>) => Promise<InputEventResult>;
}

/** The key of a command handler's hooks. On the runner's prototype, it marks the patches as applied. */
const HOOKS = Symbol.for("pi-easel.runner-hooks");

/**
 * `commandHandler` is the handler of a command that we registered. It identifies the runner that we were loaded into,
 * since extensions can run further sessions in this process.
 */
export function hookRunner(commandHandler: object, hooks: RunnerHooks): void {
  Reflect.set(commandHandler, HOOKS, hooks);
  // Not a named import, which would fail to load under a Pi that no longer exports the class.
  const prototype: ExtensionRunner | undefined = piPackage.ExtensionRunner?.prototype;
  if (!prototype?.emit || !prototype.emitInput || !prototype.getRegisteredCommands) return;
  if (HOOKS in prototype || !Reflect.set(prototype, HOOKS, true)) return;
  const { emit, emitInput } = prototype;

  Reflect.set(prototype, "emit", function (this: ExtensionRunner, ...args: Parameters<typeof emit>) {
    const hooks = args[0].type === "session_start" ? hooksOf(this) : undefined;
    if (!hooks) return emit.apply(this, args);
    Object.assign(hooks, { runner: this, starting: true });
    try {
      hooks.beforeStart(this.createContext());
    } catch {
      // This Pi's runner is not the one that we know. Easel starts in its own session_start handler instead.
    }
    return emit.apply(this, args).finally(() => Object.assign(hooks, { starting: false }));
  });
  Reflect.set(prototype, "emitInput", function (this: ExtensionRunner, ...args: Parameters<typeof emitInput>) {
    const runHandlers = (): Promise<InputEventResult> => emitInput.apply(this, args);
    return hooksOf(this)?.aroundInput?.(runHandlers) ?? runHandlers();
  });
}

function hooksOf(runner: ExtensionRunner): RunnerHooks | undefined {
  return runner
    .getRegisteredCommands()
    .map(({ handler }) => Reflect.get(handler, HOOKS))
    .find(Boolean);
}
