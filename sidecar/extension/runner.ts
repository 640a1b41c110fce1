/**
 * Patches to Pi's ExtensionRunner, for what the extension API cannot do. Easel works without them. It then misses what
 * extensions show in their shortcuts and what those loaded before it show in `session_start`, and a prompt that a later
 * extension's `input` hook holds is stopped only once it has started. It also assumes that other extensions are loaded.
 */

import type { ExtensionContext, ExtensionRunner, InputEventResult } from "@earendil-works/pi-coding-agent";
import * as piPackage from "@earendil-works/pi-coding-agent";

export interface RunnerHooks {
  /**
   * In a terminal, runs before any extension's `session_start` handler. Pi awaits those in load order, so a question
   * asked in an earlier one would otherwise be open before Easel has started.
   */
  start(ctx: ExtensionContext): void;
  /** Runs all extensions' `input` handlers, and has the last word on the input. */
  aroundInput?: (runHandlers: () => Promise<InputEventResult>) => Promise<InputEventResult>;
  /** The loaded extensions, which the patches list as the session starts. */
  extensionPaths?: string[];
}

/** Whether any extension but Easel and Pi's built-in ones is loaded. If that is not known, it assumes so. */
export function hasOtherExtensions({ extensionPaths }: RunnerHooks): boolean {
  return extensionPaths?.filter((path) => !path.startsWith("builtin:")).length !== 1;
}

/** The key of a command handler's hooks. On the runner's prototype, it marks the patches as applied. */
const HOOKS = Symbol.for("pi-easel.hooks");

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
    try {
      if (args[0].type === "session_start") startEarly(this);
    } catch {
      // This Pi's runner is not the one that we know. Easel starts in its own session_start handler instead.
    }
    return emit.apply(this, args);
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

function startEarly(runner: ExtensionRunner): void {
  const hooks = hooksOf(runner);
  const ctx = runner.createContext();
  if (!hooks || ctx.mode !== "tui") return;
  hooks.extensionPaths = runner.getExtensionPaths?.();
  hooks.start(ctx);
  shareUIWithShortcuts(runner);
}

/** Pi gives each shortcut's handler a `ui` of its own, which we have not hooked. This gives it the shared one. */
function shareUIWithShortcuts(runner: ExtensionRunner): void {
  const ui = runner.getUIContext();
  const getShortcuts = runner.getShortcuts.bind(runner);
  runner.getShortcuts = (keybindings) =>
    new Map(
      [...getShortcuts(keybindings)].map(([key, shortcut]) => [
        key,
        { ...shortcut, handler: (ctx) => shortcut.handler({ ...ctx, ui }) },
      ]),
    );
}
