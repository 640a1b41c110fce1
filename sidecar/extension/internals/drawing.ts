/** Turns what another extension's renderer makes into lines, as Pi's terminal would. */
import { stripVTControlCharacters } from "node:util";
import { type ExtensionRunner, ToolExecutionComponent, type ToolRenderers } from "@earendil-works/pi-coding-agent";
import type { Component, TUI } from "@earendil-works/pi-tui";
import type { RunningCall } from "../calls.ts";
import type { RenderedEntry } from "../protocol.ts";
import { forPage } from "./lines.ts";

/** About the width of the page's column. A narrower page wraps the lines. */
const COLUMNS = 96;
const MAX_LINES = 1000;

/** The page has a view of its own for each of Pi's tools, whichever extension provides it. */
const SHOWN_BY_PAGE = /^(?:read|bash|powershell|edit|write|grep|find|ls|codemode|mcp__.+)$/;

export type Draw = (expanded: boolean) => Component | undefined;
export type Lines = Pick<RenderedEntry, "folded" | "unfolded">;

/** Returns nothing if there is nothing to see. */
export function drawLines(draw: Draw): Lines | undefined {
  const [folded, unfolded] = [linesOf(draw(false)), linesOf(draw(true))];
  if (folded.length === 0) return undefined;
  return { folded, unfolded: unfolded.join("\n") === folded.join("\n") ? undefined : unfolded };
}

/** A component's lines, without the blank ones around them. */
function linesOf(component: Component | undefined): string[] {
  const all = component?.render(COLUMNS) ?? [];
  const hasText = (line: string): boolean => stripVTControlCharacters(line).trim() !== "";
  const lines = all.slice(Math.max(all.findIndex(hasText), 0), all.findLastIndex(hasText) + 1);
  return [...lines.slice(0, MAX_LINES).map((line) => forPage(line)), ...(lines.length > MAX_LINES ? ["…"] : [])];
}

/** A tool's renderers, if it has any that the page shows. */
export function toolRenderers(runner: ExtensionRunner | undefined, name: string): ToolRenderers | undefined {
  if (!runner || SHOWN_BY_PAGE.test(name)) return undefined;
  try {
    const renderers = runner.resolveToolRenderers(name, () => runner.getToolDefinition(name));
    return renderers?.renderCall || renderers?.renderResult ? renderers : undefined;
  } catch {
    return undefined; // this Pi has no such method, or another extension's resolver has failed
  }
}

/** Pi's own view of a tool call, without the coloured box in which the terminal puts it. */
export class CallView extends ToolExecutionComponent {
  constructor({ id, tool, args }: Omit<RunningCall, "entryId">, renderers: ToolRenderers, cwd: string) {
    const screen = { requestRender() {} } as TUI;
    super(tool, id, args, { showImages: false, outputPad: 0 }, { ...renderers, renderShell: "self" }, screen, cwd);
  }

  lines(): Lines | undefined {
    return drawLines((expanded) => {
      this.setExpanded(expanded);
      return this;
    });
  }
}
