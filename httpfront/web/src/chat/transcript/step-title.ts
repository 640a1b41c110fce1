/** What a step says while it is folded. */
import type { ToolPart } from "../../api/wire";
import { isAttached, nameOf } from "../../state/attached-files";
import { plainText } from "../../ui/escapes";
import { t } from "../../ui/i18n";

export const text = (value: unknown) => (typeof value === "string" ? value : "");

const maxLength = 200;

/** The names that tools commonly give their main argument, the likeliest first. */
const mainNames = ["command", "pattern", "path", "query", "url", "description", "question", "task", "prompt"];

const ownVerbs = new Map<string, keyof typeof t.steps.done>([
  ["surface_open", "open"],
  ["surface_read", "read"],
  ["surface_apply", "edit"],
  ["notebook_run", "run"],
  ["preview_run", "use"],
]);

export function titleOf({ tool, state }: ToolPart): { name: string; argument: string } {
  const input: Record<string, unknown> = { ...state.input, path: shortPath(text(state.input?.path)) };
  const verb = ownVerbs.get(tool);
  if (verb) {
    const document = text(input.path) || text(state.metadata?.document).replace(/^(?!https?:).*[\\/]/, "");
    const words = state.status === "completed" ? t.steps.done : t.steps.asked;
    return { name: `${words[verb]} ${document || t.steps.onScreen}`, argument: stepsOf(input.steps) };
  }
  const main = [...mainNames.map((name) => input[name]), ...Object.values(input)].find((value) => text(value));
  return { name: mcpName(tool, state.metadata) ?? tool, argument: text(main).slice(0, maxLength) };
}

/** The folder of an attached file means nothing to the user. */
const shortPath = (path: string) => (isAttached(path) ? nameOf({ path }) : path);

/** What the agent did in an app, such as "fill #name, click Add". */
function stepsOf(steps: unknown): string {
  const each = (Array.isArray(steps) ? steps : []).map((step) =>
    `${text(step?.action)} ${text(step?.target ?? step?.value).replace(/^text=/, "")}`.trim(),
  );
  return each.join(", ").slice(0, maxLength);
}

/** A result has the server's exact name. The tool's own name has it without its punctuation. */
function mcpName(tool: string, details: Record<string, unknown> = {}): string | undefined {
  const [, server, name] = /^mcp__(.+?)__(.+)$/.exec(tool) ?? [];
  return server && `${text(details.server) || server} · ${text(details.tool) || name}`;
}

/** Whether a call will get no result, as in a fork that was made while it ran. That is no failure. */
export const isInterrupted = ({ state }: ToolPart) => state.status === "error" && state.metadata?.interrupted === true;

/** Why a step has failed, or nothing if it has not. A command's output is too long for that, so it has its exit code. */
export function failureOf(part: ToolPart): string {
  const { tool, state } = part;
  const exit = state.metadata?.exit;
  if (typeof exit === "number" && exit !== 0) return t.transcript.exit(exit);
  if (state.status !== "error" || isInterrupted(part)) return "";
  const lines = plainText(state.error ?? "")
    .trim()
    .split("\n");
  // A command that was cut off says so below its output, and a script has its error below a header.
  const reason =
    lines.findLast((line) => /^Command (?:timed out|aborted|cancelled)/.test(line)) ??
    lines.at(tool === "codemode" ? lines.findIndex((line) => /Error\b/.test(line)) : 0);
  return reason?.slice(0, maxLength) || t.transcript.callFailed;
}
