/** Easel's tools can do no more than Pi's own may at that moment. */
import { relative } from "node:path";
import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import { askGates, type Verdict } from "./internals/gates.ts";
import type { RunnerHooks } from "./internals/runner.ts";
import type { Plan, Run } from "./protocol.ts";
import { confirm, inEnglish, type Sentence } from "./words.ts";

/** A call of one of Easel's tools. */
export interface GuardedCall {
  id: string;
  ctx: ExtensionContext;
  signal: AbortSignal | undefined;
  /** What gates see as the content of its writes. The files' own is not known until the page has made the edit. */
  content: string;
  /** What its plan's code is, if it has any. */
  runs: "cells" | "steps";
}

export const activeShell = (active: string[]): string | undefined =>
  ["bash", "powershell"].find((name) => active.includes(name));

export const activeWriter = (active: string[]): string | undefined =>
  ["write", "edit"].find((name) => active.includes(name));

/** Guards the calls of one session. */
export class Guard {
  /** The files that the user has agreed to. A drawing takes many edits, so each is asked about once. */
  private readonly allowedFiles = new Set<string>();
  private readonly allowedUntrusted = new Set<GuardedCall["runs"]>();

  constructor(
    private readonly pi: ExtensionAPI,
    private readonly hooks: RunnerHooks,
  ) {}

  /** Returns if the call may do what is planned, and otherwise throws the reason. */
  async approve({ writes = [], run }: Plan, call: GuardedCall): Promise<void> {
    if (run) await this.approveRun(run, call);
    for (const path of writes) await this.approveWrite(path, call);
  }

  private async approveWrite(path: string, call: GuardedCall): Promise<void> {
    const tool = activeWriter(this.pi.getActiveTools());
    if (!tool) throw new Error("refused: files are written only while the edit or write tool is active");
    const verdict = await this.putToGates("write", { path, content: call.content }, call);
    const doubt = this.doubtAbout(tool, verdict);
    if (!doubt || this.allowedFiles.has(path)) return;
    const title: Sentence = { code: "allow-write", detail: relative(call.ctx.cwd, path) };
    await requireConsent(title, [doubt, { code: "direct-write" }], call);
    this.allowedFiles.add(path);
  }

  private async approveRun(run: Run, call: GuardedCall): Promise<void> {
    const tool = activeShell(this.pi.getActiveTools());
    if (!tool) throw new Error(`refused: ${call.runs} run only while the bash tool is active`);
    const command = tool === "bash" ? bashCommand(run) : powerShellCommand(run);
    const doubt = this.doubtAbout(tool, await this.putToGates(tool, { command }, call));
    const isUntrusted = !this.allowedUntrusted.has(call.runs) && !call.ctx.isProjectTrusted();
    const reasons: Sentence[] = [];
    if (isUntrusted) reasons.push({ code: `untrusted-${call.runs}` });
    if (run.needsConsent) reasons.push({ code: "project-program", detail: run.program });
    if (doubt) reasons.push(doubt, { code: `direct-${call.runs}`, detail: run.code });
    if (reasons.length > 0) await requireConsent({ code: `allow-${call.runs}` }, reasons, call);
    if (isUntrusted) this.allowedUntrusted.add(call.runs);
  }

  private async putToGates(toolName: string, input: Record<string, string>, { id }: GuardedCall): Promise<Verdict> {
    const verdict = await askGates(this.hooks, {
      toolName,
      toolCallId: `${id}/${toolName}`,
      parentToolCallId: id,
      input,
    });
    if (verdict.type === "blocked") throw new Error(`refused: ${verdict.reason}`);
    return verdict;
  }

  /** Why the gates' silence does not settle it, if it does not. */
  private doubtAbout(tool: string, verdict: Verdict): Sentence | undefined {
    if (verdict.type === "unreachable") return { code: "guards-unreachable" };
    if (verdict.type === "rewritten") return { code: "tool-rewritten", detail: tool };
    const source = this.pi.getAllTools().find(({ name }) => name === tool)?.sourceInfo.source;
    return source === "builtin" ? undefined : { code: "tool-replaced", detail: tool };
  }
}

async function requireConsent(title: Sentence, reasons: Sentence[], { ctx, signal }: GuardedCall): Promise<void> {
  const allowed = ctx.hasUI && (await confirm(ctx, title, reasons, signal));
  if (allowed) return;
  const withoutCode = reasons.map((reason) => inEnglish(reason).split("\n")[0]);
  throw new Error(`refused: the user has not allowed this. ${withoutCode.join(" ")}`);
}

/** The program, with the code as its input. */
function bashCommand({ program, code }: Run): string {
  const lines = new Set(code.split("\n"));
  let end = "EOF";
  while (lines.has(end)) end += "_";
  const word = /^[\w/.-]+$/.test(program) ? program : `'${program.replaceAll("'", "'\\''")}'`;
  return `${word} - <<'${end}'\n${code}\n${end}`;
}

function powerShellCommand({ program, code }: Run): string {
  const quote = (text: string): string => `'${text.replace(/['‘’‚‛]/g, "$&$&")}'`;
  return `${quote(code)} | & ${quote(program)} -`;
}
