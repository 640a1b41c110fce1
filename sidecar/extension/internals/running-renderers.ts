/** Draws tool calls with their own renderers while they run. */
import type { AgentToolResult, ExtensionAPI, ToolRenderers } from "@earendil-works/pi-coding-agent";
import type { RunningCall, RunningCalls } from "../calls.ts";
import type { Rendered, RenderedEntry } from "../protocol.ts";
import { CallView, toolRenderers } from "./drawing.ts";
import type { RunnerHooks } from "./runner.ts";

/** The least time between two reports of a change, in milliseconds. */
const REPORT_INTERVAL = 200;

interface Running {
  call: RunningCall;
  renderers: ToolRenderers;
  progress?: AgentToolResult<unknown>;
  /** Made when it is first drawn. It is kept, because a renderer may start a timer that only the result ends. */
  view?: CallView;
}

export class RunningRenderers {
  private readonly running = new Map<string, Running>();
  private timer: NodeJS.Timeout | undefined;

  /** `onChange` says that there is something new to draw. */
  constructor(
    pi: ExtensionAPI,
    private readonly cwd: string,
    hooks: RunnerHooks,
    calls: RunningCalls,
    private readonly onChange: () => void,
  ) {
    pi.on("tool_execution_start", ({ toolCallId, toolName }) => {
      const [call, renderers] = [calls.get(toolCallId), toolRenderers(hooks.runner, toolName)];
      if (!call || !renderers) return;
      this.running.set(toolCallId, { call, renderers });
      this.reportSoon();
    });
    pi.on("tool_execution_update", ({ toolCallId, partialResult }) => {
      const running = this.running.get(toolCallId);
      if (!running) return;
      running.progress = partialResult;
      this.reportSoon();
    });
    pi.on("tool_execution_end", ({ toolCallId, result, isError }) => {
      this.running.get(toolCallId)?.view?.updateResult({ ...result, isError });
      this.running.delete(toolCallId);
    });
    pi.on("session_shutdown", () => clearTimeout(this.timer));
  }

  render(): Rendered {
    return { entries: [...this.running.values()].flatMap((running) => this.draw(running) ?? []) };
  }

  private reportSoon(): void {
    this.timer ??= setTimeout(() => {
      this.timer = undefined;
      if (this.running.size > 0) this.onChange();
    }, REPORT_INTERVAL).unref();
  }

  private draw(running: Running): RenderedEntry | undefined {
    const { call, renderers, progress } = running;
    try {
      running.view ??= new CallView(call, renderers, this.cwd);
      running.view.setArgsComplete();
      running.view.markExecutionStarted();
      if (progress) running.view.updateResult({ ...progress, isError: false }, true);
      const lines = running.view.lines();
      return lines && { entryId: call.entryId ?? "", callId: call.id, ...lines };
    } catch {
      return undefined; // the page shows it as it shows any other
    }
  }
}
