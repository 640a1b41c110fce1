import { randomUUID } from "node:crypto";
import { type ExtensionAPI, parseArgs } from "@earendil-works/pi-coding-agent";
import { type TObject, Type } from "typebox";
import { activeShell, activeWriter, Guard } from "./guard.ts";
import type { RunnerHooks } from "./internals/runner.ts";
import type { Link } from "./link.ts";
import { resizeImages } from "./resize.ts";
import { currentTurn } from "./turn.ts";
import { asPiReads } from "./version.ts";

const SURFACE_APPLY = "surface_apply";
const NOTEBOOK_RUN = "notebook_run";
const PREVIEW_RUN = "preview_run";

const path = Type.Optional(
  Type.String({
    description: "File in the project, or a preview's URL; default: the one selected in, or that you last used",
  }),
);

/** bridge/surface/tools.go runs these. */
const tools = [
  {
    name: "surface_open",
    label: "Open in Easel",
    annotations: { readOnlyHint: false, destructiveHint: false, idempotentHint: true, openWorldHint: false },
    description:
      "Show a file to the user in their browser: a drawing (.excalidraw), table (.csv, .tsv), notebook (.ipynb), " +
      "workbook (.xlsx), PDF or any text file. Creates a missing one. Returns the operations that surface_apply takes for it. " +
      "A dev server's loopback URL, or an .html file, opens as a live preview.",
    parameters: Type.Object({
      path: Type.String({ description: "File in the project, or a URL such as http://localhost:5173" }),
      encoding: Type.Optional(Type.String({ description: "WHATWG label, only for a file that is not UTF-8" })),
    }),
  },
  {
    name: "surface_read",
    label: "Read from Easel",
    annotations: { readOnlyHint: true, openWorldHint: false },
    description:
      "Read a file as the user's page shows it, as rows with ids. With no arguments: what the user has " +
      "selected. With a path: the document, paged. For a preview: its outline, console errors and failed requests; " +
      "ids are CSS selectors.",
    parameters: Type.Object({
      path,
      scope: Type.Optional(Type.Unsafe<string>({ type: "string", enum: ["selection", "document"] })),
      ids: Type.Optional(Type.Array(Type.String(), { description: "Only these elements or ranges" })),
      offset: Type.Optional(Type.Integer({ minimum: 0 })),
      limit: Type.Optional(Type.Integer({ minimum: 1 })),
      picture: Type.Optional(Type.Boolean({ description: "Also return an image, to see a sketch or check your work" })),
    }),
  },
  {
    name: SURFACE_APPLY,
    label: "Edit in Easel",
    annotations: { readOnlyHint: false, destructiveHint: true, idempotentHint: false, openWorldHint: false },
    description:
      "Edit a drawing, table or notebook as the user would; prefer this to edit and write for them. All ops succeed or " +
      "none, as one undo step. Every surface has add, update {id, fields} and delete {id}; surface_open lists the " +
      "rest. Ids: a drawing's element ids (field text), a table's A1 addresses (field value), a notebook's cell " +
      "ids (field source).",
    parameters: Type.Object({
      path,
      ops: Type.Array(Type.Object({ op: Type.String(), payload: Type.Object({}, { additionalProperties: true }) }), {
        minItems: 1,
      }),
    }),
  },
  {
    name: NOTEBOOK_RUN,
    label: "Run notebook cells",
    annotations: { readOnlyHint: false, destructiveHint: true, idempotentHint: false, openWorldHint: true },
    description:
      "Run a Jupyter notebook's cells in the kernel that you share with the user, and save their outputs. Stops at " +
      "the first error. Returns the outputs, with plots as images. input() is not available.",
    parameters: Type.Object({
      path: Type.String({ description: "An .ipynb file in the project" }),
      ids: Type.Optional(Type.Array(Type.String(), { description: 'Cell ids, or "#1" for the first; default: all' })),
      restart: Type.Optional(Type.Boolean({ description: "Restart the kernel first; the user's variables are lost" })),
      timeout: Type.Optional(Type.Number({ description: "Seconds until the run is interrupted; default 600" })),
    }),
  },
  {
    name: PREVIEW_RUN,
    label: "Use the app",
    annotations: { readOnlyHint: false, destructiveHint: true, idempotentHint: false, openWorldHint: true },
    description:
      "Use the running app in a real browser while the user watches, to reproduce a bug or check a fix. Each step " +
      "waits for its target; the run stops at the first that fails. Returns the page's outline and new errors. The " +
      "tab stays as the last call left it. Values: goto: a URL or path, none to start over; fill, select: the text; " +
      'press: "Enter", "Control+a"; scroll: pixels or "bottom"; wait: ms, or "gone" with a target; resize: "390x844"; ' +
      'click: "dismiss" or a text, for a dialog that it opens.',
    parameters: Type.Object({
      path: Type.String({ description: "A loopback URL, or an .html file in the project" }),
      steps: Type.Array(
        Type.Object({
          action: Type.Unsafe<string>({
            type: "string",
            enum: ["goto", "click", "fill", "press", "select", "hover", "scroll", "wait", "resize"],
          }),
          target: Type.Optional(Type.String({ description: "An id such as e7, a CSS selector, or text=Save" })),
          value: Type.Optional(Type.String()),
        }),
      ),
      picture: Type.Optional(Type.Boolean({ description: "Also return a screenshot, which the user sees too" })),
    }),
  },
];

const names = tools.map(({ name }) => name);

/** They stay inactive until a page has attached, so that an unused Easel costs no tokens. */
export function registerTools(pi: ExtensionAPI, link: Link, hooks: RunnerHooks): void {
  const guard = new Guard(pi, hooks);
  for (const tool of tools) {
    const runs = tool.name === PREVIEW_RUN ? "steps" : "cells";
    pi.registerTool({
      ...tool,
      parameters: tool.parameters as TObject,
      defaultActive: false,
      executionMode: "sequential",
      async execute(id, given: { path?: string; ops?: unknown }, signal, _onUpdate, ctx) {
        const args = { ...given, path: given.path && asPiReads(given.path) };
        const call = {
          sessionId: ctx.sessionManager.getSessionId(),
          name: tool.name,
          arguments: args,
          turn: currentTurn(ctx),
        };
        const plan = tool.annotations.readOnlyHint ? undefined : await link.abortable("surface/plan", call, signal);
        if (plan) await guard.approve(plan, { id, ctx, signal, runs, content: JSON.stringify(args.ops) ?? "" });
        const editId = tool.name === SURFACE_APPLY ? randomUUID() : undefined;
        const params = { ...call, editId, approved: plan };
        const isUnbounded = [NOTEBOOK_RUN, PREVIEW_RUN].includes(tool.name);
        const { content, isError } = await link.abortable("surface/tool", params, signal, isUnbounded);
        const resized = await resizeImages(ctx, content);
        const notes = resized.notes.map((text) => ({ type: "text" as const, text }));
        return {
          content: [...resized.content, ...notes],
          isError,
          details: plan && { editId, document: plan.document },
        };
      },
    });
  }
}

/** Our tools that would do what Pi's own cannot now. Running cells also writes their outputs. */
function unbackedTools(active: string[]): string[] {
  const writing = activeWriter(active) ? [] : [SURFACE_APPLY, NOTEBOOK_RUN];
  return activeShell(active) ? writing : [...writing, NOTEBOOK_RUN, PREVIEW_RUN];
}

/**
 * Our tools that a `-name` entry of `defaultTools` or `--tools` removes. The last entry for a name counts, as in Pi.
 * Pi does not even register a tool that an allowlist or `--exclude-tools` leaves out.
 */
function removedTools(pi: ExtensionAPI): string[] {
  const entries = [pi.getSettings().defaultTools, parseArgs(process.argv.slice(2)).tools].flat();
  const lastEntry = (name: string) => entries.findLast((entry) => [name, `+${name}`, `-${name}`].includes(entry ?? ""));
  return names.filter((name) => lastEntry(name) === `-${name}`);
}

/**
 * Returns the function to call before each prompt, with whether a page has shown the session. It activates each tool
 * once, so that one which the user or another extension turns off stays off.
 */
export function toolActivator(pi: ExtensionAPI): (wanted: boolean) => void {
  const activated = new Set<string>();
  // A move in the tree restores the tools of that point, which may be from before ours.
  pi.on("session_before_tree", () => {
    for (const name of pi.getActiveTools()) activated.delete(name);
  });
  return (wanted) => {
    const [active, removed] = [pi.getActiveTools(), removedTools(pi)];
    for (const name of unbackedTools(active)) {
      removed.push(name);
      if (active.includes(name)) activated.delete(name); // it comes back with Pi's tool
    }
    const due = wanted ? names.filter((name) => !activated.has(name) && !removed.includes(name)) : [];
    for (const name of due) activated.add(name);
    // Pi restores a resumed session's tools, even those that the settings have removed since.
    const next = [...new Set([...active, ...due])].filter((name) => !removed.includes(name));
    if (next.join() !== active.join()) pi.setActiveTools(next);
  };
}
