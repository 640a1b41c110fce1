/** Easel's Pi extension. It starts the sidecar and relays; the sidecar decides. */
import type { ExtensionAPI, ExtensionCommandContext, ExtensionContext } from "@earendil-works/pi-coding-agent";
import { controls } from "./control.ts";
import { offerHost } from "./host.ts";
import { expandDetails, Inputs } from "./inputs.ts";
import { Link } from "./link.ts";
import { Mirror } from "./mirror.ts";
import type { Methods, Target } from "./protocol.ts";
import { sender } from "./send.ts";
import { extensionPath } from "./sidecar.ts";
import { registerTools } from "./tools.ts";
import { messageOf, within } from "./wire.ts";

/** Long enough for an idle worker to save and leave. */
const CLAIM_DEADLINE = 10_000;
/** A steer that takes longer to arrive waits for the next step, rather than Pi for it. */
const STEER_DEADLINE = 250;

export default function easel(pi: ExtensionAPI): void {
  const link = Link.get();
  if (link.owner !== extensionPath) return;

  pi.registerFlag("easel", { type: "boolean", description: "Start Easel's page also outside the terminal UI" });
  pi.registerCommand("easel", {
    description: "Open this session in the browser (/easel link prints the link)",
    handler: (args, ctx) => runCommand(args.trim(), ctx, link),
  });
  registerTools(pi, link);
  const registerModules = offerHost(pi, link);
  // Even without a sidecar: a resumed session's mentions must keep their meaning.
  pi.on("context_with_system", expandDetails);

  let relaying = false;
  pi.on("session_start", (_event, ctx) => {
    if (relaying || !(link.started || link.parent || ctx.mode === "tui" || pi.getFlag("easel"))) return;
    relaying = true;
    relay(pi, ctx, link, registerModules);
  });
}

function relay(pi: ExtensionAPI, ctx: ExtensionContext, link: Link, registerModules: () => Promise<unknown>): void {
  const mirror = new Mirror(pi, ctx, link);
  const inputs = new Inputs(pi, ctx, link, mirror);
  const methods: Methods = { ...controls(pi, ctx, link), sendUserMessage: sender(pi, ctx, mirror, inputs) };

  pi.on("session_before_switch", async ({ targetSessionFile: file }) => {
    if (!file || !link.connected) return undefined;
    try {
      await within(CLAIM_DEADLINE, link.request("session/claim", { file }));
      return undefined;
    } catch (error) {
      ctx.ui.notify(`Easel: not resumed, because ${messageOf(error)}.`, "warning");
      return { cancel: true };
    }
  });

  // Under another program's RPC nothing of ours can empty Pi's queue, so the sidecar keeps steers until they are due.
  if (ctx.mode === "rpc" && !link.parent) {
    pi.on("turn_end", async ({ outcome }, { signal }) => {
      if (outcome !== "completed" || signal?.aborted || !link.connected) return;
      await within(STEER_DEADLINE, link.request("agent/step-ended", mirror.target)).catch(() => {});
    });
  }

  pi.on("session_shutdown", ({ reason, targetSessionFile }) => {
    mirror.close();
    link.unbind();
    const staying =
      reason === "reload" || (reason === "resume" && targetSessionFile === ctx.sessionManager.getSessionFile());
    // At quit Pi may still be saving a reply, so the session stays its own until the process ends.
    if (reason === "quit") link.quit();
    else if (!staying) link.notify("session/ended", mirror.target);
  });

  link.bind(
    {
      async serve(method, params) {
        if (!Object.hasOwn(methods, method)) throw new Error(`no method ${method}`);
        const { sessionId = mirror.target.sessionId } = (params ?? {}) as Partial<Target>;
        if (sessionId !== mirror.target.sessionId) throw new Error("Pi has moved to another session.");
        try {
          return await methods[method as keyof Methods](params as never);
        } finally {
          mirror.sync();
        }
      },
      announce() {
        mirror.announce();
        registerModules()
          .catch((error) => link.connected && ctx.ui.notify(`Easel: ${messageOf(error)}`, "warning"))
          .catch(() => {}); // the session has been replaced meanwhile
      },
      show(url, notice) {
        ctx.ui.setStatus("easel", `Easel ${url ?? "is down"}`);
        if (notice) ctx.ui.notify(notice, "warning");
      },
    },
    ctx.mode,
  );
}

async function runCommand(argument: string, ctx: ExtensionCommandContext, link: Link): Promise<void> {
  const errand = link.errands.get(argument);
  if (errand) {
    link.errands.delete(argument);
    return errand(ctx);
  }
  try {
    const page = await within(3000, link.request("page/open", { linkOnly: argument === "link" }));
    if (!page) throw new Error("Easel's sidecar is not answering.");
    const address = `${link.url}/#token=${link.token}&session=${page.sessionId}`;
    ctx.ui.notify(page.opened ? "Easel is open in your browser. /easel link prints the link." : address, "info");
  } catch (error) {
    ctx.ui.notify(messageOf(error), "error");
  }
}
