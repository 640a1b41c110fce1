/** The Pi half: registers the browser module, and adds a tool that uses the host API. Try it with `pi -e` this file. */
import { fileURLToPath } from "node:url";
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { Type } from "typebox";
import type { SurfaceHost } from "../../sidecar/extension/surface-api.ts";

export default function checklist(pi: ExtensionAPI): void {
  let easel: SurfaceHost | undefined;
  const use = (host: unknown) => {
    easel = host as SurfaceHost;
    void easel.registerSurface({
      id: "checklist",
      modulePath: fileURLToPath(new URL("checklist.js", import.meta.url)),
    });
  };
  // Either extension may load first.
  pi.events.on("easel:ready", use);
  pi.events.emit("easel:host", use);

  pi.registerTool({
    name: "checklist_tick",
    label: "Tick the selected items",
    description: "Mark as done the checklist items that the user has selected in their browser.",
    parameters: Type.Object({}),
    async execute(_callId, _args, signal, _onUpdate, ctx) {
      const sessionId = ctx.sessionManager.getSessionId();
      if (!easel || !(await easel.isSurfaceLive(sessionId)))
        throw new Error("No page is open; the user can type /easel.");
      const selection = await easel.readSelection(sessionId, "checklist", signal);
      if (!selection) throw new Error("No checklist item is selected.");
      const ops = selection.elements.map(({ id }) => ({ op: "update", payload: { id, fields: { done: true } } }));
      const { changed } = await easel.apply(sessionId, "checklist", ops, signal);
      return { content: [{ type: "text", text: `Ticked ${changed.join(", ")}.` }], details: undefined };
    },
  });
}
