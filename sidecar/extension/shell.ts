/**
 * Runs the page's `!command` in a terminal's session. An extension can neither call Pi's own code for that nor write
 * Pi's own entry, so this fires `user_bash`, uses Pi's shell and limits, and stores a custom message with the same fields.
 */
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createWriteStream, type WriteStream } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { finished } from "node:stream/promises";
import { stripVTControlCharacters } from "node:util";
import {
  BashExecutionComponent,
  convertToLlm,
  createLocalBashOperations,
  DEFAULT_MAX_BYTES,
  type ExtensionAPI,
  type ExtensionContext,
  SettingsManager,
  truncateTail,
} from "@earendil-works/pi-coding-agent";
import { fireUserBash } from "./internals/gates.ts";
import type { RunnerHooks } from "./internals/runner.ts";
import type { Link } from "./link.ts";
import type { Methods, ShellParams, ShellResult } from "./protocol.ts";

/** bridge/history reads a message of this type as a `!command`. */
export const SHELL_MESSAGE_TYPE = "easel-shell";
const REPORT_INTERVAL = 100;

interface StoredOutput {
  output: string;
  truncated: boolean;
  fullOutputPath?: string;
}

/** The details of the stored message. */
type Details = ShellResult & StoredOutput & { version: 1; command: string; excludeFromContext?: boolean };

type ShellMethods = Pick<Methods, "shell/run" | "shell/abort">;

/** Has Pi treat a stored command like one of its own, on the screen and in requests. */
export function registerShellMessages(pi: ExtensionAPI): void {
  // A `!!command` has no content, and some of Pi's providers would send a placeholder for that.
  pi.on("context_with_system", ({ messages }) => {
    const kept = messages.filter(
      (message) => !(message.role === "custom" && message.customType === SHELL_MESSAGE_TYPE && !message.content.length),
    );
    return kept.length < messages.length ? { messages: kept } : undefined;
  });
  pi.registerMessageRenderer<Details>(SHELL_MESSAGE_TYPE, ({ details }, { expanded, outputPad }) => {
    if (!details) return undefined;
    // The component needs the screen only to animate a command that is running.
    const screen = { requestRender() {} } as ConstructorParameters<typeof BashExecutionComponent>[1];
    const component = new BashExecutionComponent(details.command, screen, details.excludeFromContext, outputPad);
    component.setComplete(details.exitCode, details.cancelled);
    component.appendOutput(details.output);
    component.setExpanded(expanded);
    return component;
  });
}

export function shell(pi: ExtensionAPI, ctx: ExtensionContext, link: Link, hooks: RunnerHooks): ShellMethods {
  let running: { abort: AbortController; ended: Promise<unknown> } | undefined;

  pi.on("session_shutdown", async () => {
    running?.abort.abort();
    await running?.ended; // so that it is stored in the session that it ran in
  });

  async function run(params: ShellParams, abort: AbortController): Promise<ShellResult> {
    const { sessionId, command, excludeFromContext } = params;
    const output = new Output();
    const timer = setInterval(() => {
      if (!link.connected) abort.abort(); // a new sidecar could neither show it nor stop it
      const delta = output.takeUnreported();
      if (delta) link.notify("shell/output", { sessionId, delta });
    }, REPORT_INTERVAL).unref();
    const exitCode = await execute(params, output, abort.signal).finally(() => clearInterval(timer));

    const result = { ...(await output.close()), exitCode, cancelled: exitCode === undefined };
    const details: Details = { version: 1, command, excludeFromContext, ...result };
    // A `!!command` converts to nothing, so even a Pi without Easel keeps it from the model.
    const [forModel] = convertToLlm([{ role: "bashExecution", timestamp: Date.now(), exitCode, ...details }]);
    const content = forModel?.role === "user" ? forModel.content : [];
    pi.sendMessage({ customType: SHELL_MESSAGE_TYPE, content, display: true, details }, { triggerTurn: false });
    return result;
  }

  /** Resolves with the exit code, or with none if the command was aborted. */
  async function execute(params: ShellParams, output: Output, signal: AbortSignal): Promise<number | undefined> {
    const { command, excludeFromContext = false } = params;
    const aborted = once(signal, "abort").then(() => undefined);
    const handled = await Promise.race([fireUserBash(hooks, { command, excludeFromContext, cwd: ctx.cwd }), aborted]);
    if (signal.aborted) return undefined;
    if (handled?.result) {
      output.add(Buffer.from(handled.result.output));
      return handled.result.exitCode;
    }
    const settings = SettingsManager.inMemory(pi.getSettings());
    const script = [settings.getShellCommandPrefix(), command].filter(Boolean).join("\n");
    const bash = handled?.operations ?? createLocalBashOperations({ shellPath: settings.getShellPath() });
    try {
      return (await bash.exec(script, ctx.cwd, { onData: (data) => output.add(data), signal })).exitCode ?? undefined;
    } catch (error) {
      if (signal.aborted) return undefined;
      throw error;
    }
  }

  return {
    "shell/run": (params) => {
      const abort = new AbortController();
      const result = run(params, abort);
      running = { abort, ended: result.catch(() => {}) };
      return result;
    },
    "shell/abort": () => running?.abort.abort(),
  };
}

/** A command's output. As in Pi, only its end is kept in the session, and the whole goes to a file if that is more. */
class Output {
  private readonly decoder = new TextDecoder();
  private tail = "";
  private unreported = "";
  private file: WriteStream | undefined;
  private closed = false;

  add(data: Buffer): void {
    if (this.closed) return; // it comes from a process that the command left running
    const text = this.decoder.decode(data, { stream: true });
    if (this.tail.length + text.length > 2 * DEFAULT_MAX_BYTES) this.openFile();
    this.file?.write(text);
    this.tail = (this.tail + text).slice(-2 * DEFAULT_MAX_BYTES);
    this.unreported = (this.unreported + text).slice(-DEFAULT_MAX_BYTES);
  }

  takeUnreported(): string {
    const text = plainText(this.unreported);
    this.unreported = "";
    return text;
  }

  async close(): Promise<StoredOutput> {
    this.closed = true;
    const { content, truncated } = truncateTail(plainText(this.tail));
    if (truncated) this.openFile();
    const file = this.file?.end();
    if (!file) return { output: content, truncated: false };
    const fullOutputPath = await finished(file).then(
      () => String(file.path),
      () => undefined,
    );
    return { output: content, truncated: true, fullOutputPath };
  }

  private openFile(): void {
    if (this.file) return;
    this.file = createWriteStream(join(tmpdir(), `pi-bash-${randomUUID()}.log`), { flags: "wx", mode: 0o600 });
    this.file.on("error", () => {}).write(this.tail); // `close` notices a failure
  }
}

/** The text without terminal escapes, and without control characters other than tabs and newlines. */
function plainText(text: string): string {
  return stripVTControlCharacters(text)
    .replace(/[^\P{Cc}\t\n]/gu, "")
    .toWellFormed();
}
