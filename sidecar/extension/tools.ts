import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { Type } from "typebox";
import type { Link } from "./link.ts";

const path = Type.Optional(Type.String({ description: "File in the project; default: the one the user last used" }));

/** bridge/surface/tools.go runs these. */
const tools = [
  {
    name: "surface_open",
    label: "Open in Easel",
    description:
      "Show a file to the user in their browser: a drawing (.excalidraw), table (.csv, .tsv), notebook (.ipynb) or " +
      "any text file. Creates a missing one. Returns the operations that surface_apply takes for it.",
    parameters: Type.Object({ path: Type.String({ description: "File in the project" }) }),
  },
  {
    name: "surface_read",
    label: "Read from Easel",
    description:
      "Read a file that is open in the user's browser, as rows with ids. With no arguments: what the user has " +
      "selected. With a path: the document, paged.",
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
    name: "surface_apply",
    label: "Edit in Easel",
    description:
      "Edit a file that is open in the user's browser; prefer this to edit and write for it. All ops succeed or " +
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
];

/** They stay inactive until a page has attached, so that an unused Easel costs no tokens. */
export function registerTools(pi: ExtensionAPI, link: Link): void {
  for (const tool of tools) {
    pi.registerTool({
      ...tool,
      defaultActive: false,
      executionMode: "sequential",
      async execute(_callId, args, signal, _onUpdate, ctx) {
        const call = { sessionId: ctx.sessionManager.getSessionId(), name: tool.name, arguments: args };
        const { content } = await link.abortable("surface/tool", call, signal);
        return { content, details: undefined };
      },
    });
  }
}

export function activateTools(pi: ExtensionAPI): void {
  const active = pi.getActiveTools();
  const missing = tools.map(({ name }) => name).filter((name) => !active.includes(name));
  if (missing.length > 0) pi.setActiveTools([...active, ...missing]);
}
