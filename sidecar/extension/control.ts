import { randomUUID } from "node:crypto";
import { getSupportedThinkingLevels } from "@earendil-works/pi-ai";
import {
  type ExtensionAPI,
  type ExtensionCommandContext,
  type ExtensionContext,
  SessionManager,
} from "@earendil-works/pi-coding-agent";
import { withoutRelay } from "./internals/extension-ui.ts";
import type { Questions } from "./internals/questions.ts";
import { listModels, modelRefresher } from "./models.ts";
import type { Methods } from "./protocol.ts";
import { absoluteIfExists } from "./reporter.ts";

/** Pi forgets a move in the session's tree unless an entry follows it, so we append one. bridge/history reads it. */
const MOVE_ENTRY_TYPE = "easel-move";

const COMPLETION_TIMEOUT = 120_000;

/** Work that needs a command's context. Its key is the argument of the /easel command that will run it. */
export type CommandTasks = Map<string, (ctx: ExtensionCommandContext) => Promise<void>>;

/** Serves the sidecar's requests that come down to one call of Pi's API. */
export function controls(
  pi: ExtensionAPI,
  ctx: ExtensionContext,
  tasks: CommandTasks,
  questions: Questions,
): Pick<
  Methods,
  Exclude<keyof Methods & `session/${string}`, "session/withdraw" | "session/entries"> | "catalog/list"
> {
  /** Pi lets only a command switch sessions or navigate, so this runs the work inside an /easel command. */
  const asCommand = (work: (command: ExtensionCommandContext) => Promise<{ cancelled: boolean }>): Promise<void> =>
    new Promise((resolve, reject) => {
      const id = randomUUID();
      tasks.set(id, (command) =>
        work(command).then(
          ({ cancelled }) => (cancelled ? reject(new Error("Another extension refused.")) : resolve()),
          reject,
        ),
      );
      pi.sendUserMessage(`/easel ${id}`, { expandPromptTemplates: true });
    });

  const refreshModels = modelRefresher(ctx);

  const savedFile = (): string => {
    const file = absoluteIfExists(ctx.sessionManager.getSessionFile());
    if (!file) throw new Error("This session is not saved in a file.");
    return file;
  };

  return {
    "session/sync": () => {},
    "session/rename": ({ name }) => pi.setSessionName(name),
    "session/warn": ({ message }) => ctx.ui.notify(`Easel: ${message}`, "warning"),

    "session/abort": ({ keepEditor }) => {
      const draft = keepEditor && ctx.hasPendingMessages() && ctx.mode === "tui" ? ctx.ui.getEditorText() : undefined;
      ctx.abort();
      questions.dismissAll(); // Pi would wait for a permission gate even after the abort
      if (draft !== undefined) ctx.ui.setEditorText(draft);
    },

    "session/configure": async ({ model: choice, thinking }) => {
      if (choice) {
        await refreshModels();
        const { providerID, modelID } = choice;
        const model = providerID
          ? ctx.modelRegistry.find(providerID, modelID)
          : ctx.modelRegistry.getAvailable().find(({ id }) => id === modelID);
        if (!model) throw new Error(`Pi has no model ${providerID}/${modelID}.`);
        if (!(await pi.setModel(model))) throw new Error(`Pi has no API key for ${model.provider}.`);
      }
      if (!thinking) return;
      const levels = ctx.model ? getSupportedThinkingLevels(ctx.model) : [];
      const level = levels.find((known) => known === thinking);
      if (!level) throw new Error(`This model's thinking levels are: ${levels.join(", ")}.`);
      pi.setThinkingLevel(level);
    },

    "session/compact": ({ instructions }) =>
      new Promise((resolve, onError) =>
        ctx.compact({ customInstructions: instructions, onComplete: () => resolve(), onError }),
      ),

    "session/complete": async ({ system: systemPrompt, prompt: content }) => {
      if (!ctx.model) throw new Error("Pi has no model. Type /login, or choose a model.");
      const context = { systemPrompt, messages: [{ role: "user" as const, content, timestamp: Date.now() }] };
      const signal = AbortSignal.timeout(COMPLETION_TIMEOUT);
      const answer = await ctx.modelRegistry.streamSimple(ctx.model, context, { signal }).result();
      if (answer.errorMessage) throw new Error(answer.errorMessage);
      return { text: answer.content.flatMap((block) => (block.type === "text" ? block.text : [])).join("") };
    },

    "session/navigate": ({ entryId, revert, from }) =>
      asCommand(async (command) => {
        if (revert && !from) {
          // Undoing the revert returns to this marker. The leaf will not do: if it is a prompt, Pi stops before it.
          pi.appendEntry(MOVE_ENTRY_TYPE, {});
          from = ctx.sessionManager.getLeafId() ?? undefined;
        }
        const draft = ctx.ui.getEditorText();
        const result = await command.navigateTree(entryId);
        if (!result.cancelled) pi.appendEntry(MOVE_ENTRY_TYPE, { revert, from });
        if (ctx.mode === "tui" && !draft) ctx.ui.setEditorText(""); // the prompt goes back to the page, not here
        return result;
      }),

    // Not ctx.fork, which would switch this Pi to the fork.
    "session/fork": ({ leafId }) => {
      const copy = SessionManager.open(savedFile(), ctx.sessionManager.getSessionDir(), ctx.cwd);
      return { file: absoluteIfExists(copy.createBranchedSession(leafId)) };
    },

    "session/reopen": () => asCommand(async (command) => command.switchSession(savedFile())),

    "session/reload": () => asCommand((command) => command.reload().then(() => ({ cancelled: false }))),

    "session/leave": ({ reason }) =>
      asCommand((command) =>
        command.newSession({
          withSession: async (next) =>
            withoutRelay(next).ui.notify(`Easel: ${reason}. Nothing was written; this is a new session.`, "warning"),
        }),
      ),

    "catalog/list": async () => {
      await refreshModels();
      return {
        ...listModels(pi, ctx),
        tools: pi.getAllTools().map(({ name, description, parameters }) => ({ name, description, parameters })),
        commands: pi
          .getCommands()
          .filter(({ name }) => name !== "easel")
          .map(({ name, description = "", source, sourceInfo: { path, scope } }) => ({
            name,
            description,
            source,
            path,
            scope,
          })),
      };
    },
  };
}
